#include "physics/measures.h"

#include <algorithm>
#include <functional>

#include "physics/elasticity/reference_elasticity.h"
#include "physics/rigid_motion.h"

namespace choron {
namespace {

void add_shape(const Piece& piece, BodyMeasures& total) {
    const Solid& solid = *piece.solid;
    double rest_volume = 0.0;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double now = solid.shares[e] * signed_volume(piece.x, solid.mesh.elements[e]);
        rest_volume += solid.volume_of(e);
        total.volume += now;
        total.inverted += now < 0.0 ? 1 : 0;
    }
    total.vertices += solid.mesh.vertex_count();
    total.elements += solid.mesh.element_count();
    total.piece_volumes.push_back(rest_volume);
    total.rest_volume += rest_volume;
    total.boundary_volume += volume(solid.skin->rest);
    total.bounds.add(positions_of(solid.contact_points, piece.x));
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

    total.max_speed = std::max(total.max_speed, piece.v.colwise().norm().maxCoeff());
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
            ReferenceElasticity(*piece.solid, body.materials).evaluate(piece.x, gradient);
    }
    std::ranges::sort(total.piece_volumes, std::greater());
    return total;
}

double max_penetration(const State& state) {
    if (!state.settings.floor) return 0.0;
    double deepest = 0.0;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            const double lowest =
                positions_of(piece.solid->contact_points, piece.x).row(1).minCoeff();
            deepest = std::max(deepest, *state.settings.floor - lowest);
        }
    }
    return deepest;
}

}  // namespace choron
