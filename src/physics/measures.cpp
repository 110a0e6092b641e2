#include "physics/measures.h"

#include <algorithm>
#include <functional>

#include "geometry/validate.h"
#include "physics/contact/hull.h"
#include "physics/elasticity/bending.h"
#include "physics/elasticity/reference_elasticity.h"
#include "physics/rigid_shape.h"

namespace choron {
namespace {

void add_shape(const Piece& piece, BodyMeasures& total) {
    const Solid& solid = *piece.solid;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Pentachoron& element = solid.mesh.elements[e];
        const Points& rest = solid.mesh.vertices;
        total.inverted += solid.volume_of(e, piece.x) < 0.0 ? 1 : 0;
        total.worst_quality =
            std::min(total.worst_quality,
                     solid.is_sheet() ? quality(rest, facet(element, 4)) : quality(rest, element));
    }
    const Points x = solid.at_finest(piece.x);
    for (int e = 0; e < solid.finest().mesh.element_count(); ++e)
        total.volume += solid.finest().volume_of(e, x);
    if (solid.detail) total.detail_elements += solid.finest().mesh.element_count();
    total.vertices += solid.mesh.vertex_count();
    total.elements += solid.mesh.element_count();
    total.piece_volumes.push_back(solid.rest_volume);
    total.rest_volume += solid.rest_volume;
    total.boundary_volume += volume(solid.skin->rest);
}

/// Of the matter: corners that cuts have left outside it do not count.
double largest_speed(const Piece& piece) {
    double largest = 0.0;
    for (int i = 0; i < piece.solid->contact_point_count(); ++i) {
        largest = std::max(largest, piece.solid->contact_point(i).at(piece.v).norm());
    }
    return largest;
}

/// A rigid ball is its sphere, and not its mesh.
Box bounds_of(const Piece& piece, Kind kind) {
    const auto& ball = kind == Kind::kSoft ? std::nullopt : piece.solid->hull().ball;
    Box box = piece.solid->bounds(piece.x);
    if (!ball) return box;
    return {box.centre().array() - ball->radius, box.centre().array() + ball->radius};
}

void add_motion(const Piece& piece, const Body& body, BodyMeasures& total) {
    const Eigen::VectorXd masses = lumped_masses(*piece.solid, body.materials);
    const RigidModes modes(piece.x, masses);
    Vec10 momentum = modes.momentum(piece.v);
    if (body.kind == Kind::kSoft) {
        total.kinetic_energy += 0.5 * piece.v.colwise().squaredNorm().dot(masses);
    } else {
        const RigidShape shape(piece.solid, body.materials);
        const RigidPose pose = shape.pose_of(piece);
        momentum.tail<6>() = shape.angular_momentum(pose);
        total.kinetic_energy +=
            0.5 * (momentum.head<4>().dot(pose.velocity) + momentum.tail<6>().dot(pose.spin));
    }

    // Both parts' angular momenta move to their common centre.
    const double mass = total.mass + modes.mass();
    const Vec4 centre = total.centre + modes.mass() / mass * (modes.centre() - total.centre);
    total.angular_momentum += wedge(total.centre - centre, total.momentum) + momentum.tail<6>() +
                              wedge(modes.centre() - centre, momentum.head<4>());
    total.momentum += momentum.head<4>();
    total.centre = centre;
    total.mass = mass;

    total.max_speed = std::max(total.max_speed, largest_speed(piece));
}

}  // namespace

BodyMeasures measure(const Body& body) {
    BodyMeasures total;
    for (const Piece& piece : body.pieces) {
        add_shape(piece, total);
        add_motion(piece, body, total);
        const Box bounds = bounds_of(piece, body.kind);
        total.bounds.add(bounds.min);
        total.bounds.add(bounds.max);
        if (body.kind != Kind::kSoft) continue;
        Points gradient;
        total.elastic_energy +=
            ReferenceElasticity(*piece.solid, body.materials).evaluate(piece.x, gradient) +
            bending_energy(*piece.solid, body.materials, piece.x);
    }
    if (body.pieces.empty()) total.bounds.add(Vec4::Zero());
    std::ranges::sort(total.piece_volumes, std::greater());
    return total;
}

Energies energies_of(const State& state) {
    const Vec4 ground = state.settings.floor.value_or(0.0) * Vec4::UnitY();
    Energies sum;
    for (const Body& body : state.bodies) {
        if (body.kind == Kind::kStatic || body.pieces.empty()) continue;
        const BodyMeasures own = measure(body);
        sum.kinetic += own.kinetic_energy;
        sum.elastic += own.elastic_energy;
        sum.potential -= own.mass * state.settings.gravity.dot(own.centre - ground);
    }
    return sum;
}

}  // namespace choron
