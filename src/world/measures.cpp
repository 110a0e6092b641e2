#include "world/measures.h"

#include <algorithm>
#include <functional>

#include "bodies/affine_fragment.h"
#include "bodies/inertia.h"
#include "bodies/joining.h"
#include "bodies/sleep.h"
#include "dynamics/elasticity/bending.h"
#include "dynamics/elasticity/reference_elasticity.h"
#include "geometry/validate.h"

namespace choron {
namespace {

void add_shape(const Piece& piece, BodyMeasures& total) {
    const Points now = piece.positions();
    const Solid& solid = *piece.solid;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Pentachoron& element = solid.mesh.elements[e];
        const Points& rest = solid.mesh.vertices;
        total.inverted += solid.volume_of(e, now) < 0.0 ? 1 : 0;
        total.worst_quality =
            std::min(total.worst_quality,
                     solid.is_sheet() ? quality(rest, facet(element, 4)) : quality(rest, element));
    }
    const Points x = solid.at_finest(now);
    for (int e = 0; e < solid.finest().mesh.element_count(); ++e)
        total.volume += solid.finest().volume_of(e, x);
    if (solid.detail) total.detail_elements += solid.finest().mesh.element_count();
    total.vertices += solid.mesh.vertex_count();
    total.elements += solid.mesh.element_count();
    total.piece_volumes.push_back(solid.rest_volume);
    total.rest_volume += solid.rest_volume;
    total.boundary_volume += solid.rest_area;
}

/// Of the matter: corners that cuts have left outside it do not count.
double largest_speed(const Piece& piece) {
    const Points v = piece.velocities();
    double largest = 0.0;
    for (int i = 0; i < piece.solid->contact_point_count(); ++i) {
        largest = std::max(largest, piece.solid->contact_point(i).at(v).norm());
    }
    return largest;
}

/// A rigid ball is its sphere, and not its mesh.
Box bounds_of(const Piece& piece, const Points& x) {
    const std::optional<Ball>& ball = piece.solid->ball;
    if (!piece.pose || !ball) return piece.solid->bounds(x);
    const Vec4 centre = piece.pose->at(ball->centre);
    return Box{centre, centre}.grown(ball->radius);
}

struct Motion {
    double mass;
    Vec4 centre;
    Vec10 momentum;
    double kinetic_energy;
};

Motion motion_of(const Piece& piece, const std::vector<Material>& materials) {
    if (piece.pose) {
        const Inertia inertia(*piece.solid, materials);
        const RigidPose pose = piece.pose->about(inertia.centre());
        Vec10 momentum;
        momentum << inertia.mass() * pose.velocity, inertia.angular_momentum(pose);
        return {inertia.mass(), pose.position, momentum,
                0.5 * (momentum.head<4>().dot(pose.velocity) + momentum.tail<6>().dot(pose.spin))};
    }
    const Eigen::VectorXd masses = lumped_masses(*piece.solid, materials);
    const RigidModes modes(piece.x(), masses);
    return {modes.mass(), modes.centre(), modes.momentum(piece.v()),
            0.5 * piece.v().colwise().squaredNorm().dot(masses)};
}

void add_motion(const Piece& piece, const Body& body, BodyMeasures& total) {
    const Motion own = motion_of(piece, body.materials);
    total.kinetic_energy += own.kinetic_energy;

    // Both parts' angular momenta move to their common centre.
    const double mass = total.mass + own.mass;
    const Vec4 centre = total.centre + own.mass / mass * (own.centre - total.centre);
    total.angular_momentum += wedge(total.centre - centre, total.momentum) +
                              own.momentum.tail<6>() +
                              wedge(own.centre - centre, own.momentum.head<4>());
    total.momentum += own.momentum.head<4>();
    total.centre = centre;
    total.mass = mass;

    total.max_speed = std::max(total.max_speed, largest_speed(piece));
}

}  // namespace

BodyMeasures measure(const Body& body) {
    BodyMeasures total;
    for (const Piece& piece : body.pieces) {
        const Points x = piece.positions();
        add_shape(unreduced(piece), total);
        add_motion(piece, body, total);
        total.bounds = total.bounds.joined(bounds_of(piece, x));
        total.asleep += body.kind != Kind::kStatic && !is_active(piece) ? 1 : 0;
        if (body.kind != Kind::kSoft) continue;
        Points gradient;
        total.elastic_energy += ReferenceElasticity(*piece.solid, body.materials, piece.plastic)
                                    .evaluate(piece.x(), gradient) +
                                bending_energy(*piece.solid, body.materials, piece.x());
    }
    if (body.pieces.empty()) total.bounds.add(Vec4::Zero());
    std::ranges::sort(total.piece_volumes, std::greater());
    return total;
}

JointMeasures measure(const Joint& joint, const State& state) {
    const std::optional<JointFrames> frames = frames_of(joint, state);
    if (!frames) return {.travel = joint.travel};
    const double stretch = ((*frames)[0].origin - (*frames)[1].origin).norm() - joint.length;
    return {joint.force.norm(), gap_in(joint, *frames), joint.travel,
            0.5 * joint.stiffness * stretch * stretch, false};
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
    for (const Joint& joint : state.joints) sum.elastic += measure(joint, state).elastic_energy;
    return sum;
}

ContactCount count_contacts(const State& state) {
    ContactCount count;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            std::optional<ColliderId> last;
            for (const CachedContact& contact : piece.cache.contacts) {
                if (!contact.is_touch()) continue;
                ++count.points;
                count.pairs += std::exchange(last, contact.other) != contact.other ? 1 : 0;
            }
        }
    }
    return count;
}

}  // namespace choron
