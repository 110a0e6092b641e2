#include "physics/measures.h"

#include <algorithm>
#include <functional>

#include "geometry/validate.h"
#include "physics/elasticity/bending.h"
#include "physics/elasticity/reference_elasticity.h"
#include "physics/rigid_motion.h"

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
    const Box bounds = solid.bounds(piece.x);
    total.bounds.add(bounds.min);
    total.bounds.add(bounds.max);
}

/// Of the matter: corners that cuts have left outside it do not count.
double largest_speed(const Piece& piece) {
    double largest = 0.0;
    for (int i = 0; i < piece.solid->contact_point_count(); ++i) {
        largest = std::max(largest, piece.solid->contact_point(i).at(piece.v).norm());
    }
    return largest;
}

void add_motion(const Piece& piece, const Eigen::VectorXd& masses, BodyMeasures& total) {
    const RigidModes modes(piece.x, masses);
    const Vec10 momentum = modes.momentum(piece.v);

    // Both parts' angular momenta move to their common centre.
    const double mass = total.mass + modes.mass();
    const Vec4 centre = total.centre + modes.mass() / mass * (modes.centre() - total.centre);
    total.angular_momentum += wedge(total.centre - centre, total.momentum) + momentum.tail<6>() +
                              wedge(modes.centre() - centre, momentum.head<4>());
    total.momentum += momentum.head<4>();
    total.centre = centre;
    total.mass = mass;

    total.max_speed = std::max(total.max_speed, largest_speed(piece));
    total.kinetic_energy += 0.5 * piece.v.colwise().squaredNorm().dot(masses);
}

}  // namespace

BodyMeasures measure(const Body& body) {
    BodyMeasures total;
    for (const Piece& piece : body.pieces) {
        add_shape(piece, total);
        add_motion(piece, lumped_masses(*piece.solid, body.materials), total);
        Points gradient;
        total.elastic_energy +=
            ReferenceElasticity(*piece.solid, body.materials).evaluate(piece.x, gradient) +
            bending_energy(*piece.solid, body.materials, piece.x);
    }
    if (body.pieces.empty()) total.bounds.add(Vec4::Zero());
    std::ranges::sort(total.piece_volumes, std::greater());
    return total;
}

double max_penetration(const State& state) {
    if (!state.settings.floor) return 0.0;
    double deepest = 0.0;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            deepest =
                std::max(deepest, *state.settings.floor - piece.solid->bounds(piece.x).min.y());
        }
    }
    return deepest;
}

}  // namespace choron
