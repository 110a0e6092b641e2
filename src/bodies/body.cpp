#include "bodies/body.h"

#include <utility>

#include "math/rotation.h"

namespace choron {

std::vector<bool> Piece::pinned_flags() const {
    std::vector<bool> flags(solid->ancestry.size());
    for (const PinnedVertex& held : pinned) flags[held.vertex] = true;
    return flags;
}

Points Piece::positions() const {
    return pose ? pose->positions(solid->mesh.vertices) : x();
}

Points Piece::velocities() const {
    return pose ? pose->velocities(solid->mesh.vertices) : v();
}

Vec4 Piece::position(int vertex) const {
    return pose ? pose->at(solid->mesh.vertices.col(vertex)) : Vec4(x().col(vertex));
}

void Piece::set_motion(Points new_x, Points new_v) {
    if (pose) {
        pose = RigidPose::fit(solid->mesh.vertices, new_x, new_v);
    } else {
        x = std::move(new_x);
        v = std::move(new_v);
    }
}

void Piece::shift(const Vec4& by) {
    if (pose) pose->position += by;
    x.edit().colwise() += by;
    for (PinnedVertex& held : pinned) held.origin += by;
}

double Body::rest_volume() const {
    double sum = 0.0;
    for (const Piece& piece : pieces) sum += piece.solid->rest_volume;
    return sum;
}

void move_rigidly(Body& body, const Frame& motion) {
    const Mat4& R = motion.rotation;
    for (Pin& pin : body.pins) {
        pin.centre = motion * pin.centre;
        pin.velocity = R * pin.velocity;
        pin.spin = turned(R, pin.spin);
    }
    for (Piece& piece : body.pieces) {
        if (std::optional<RigidPose>& pose = piece.pose) {
            pose = {pose->pivot, R * pose->rotation, motion * pose->position, R * pose->velocity,
                    turned(R, pose->spin)};
        }
        motion.move(piece.x.edit());
        Frame{R}.move(piece.v.edit());
        for (PinnedVertex& held : piece.pinned) held.origin = motion * held.origin;
        piece.cache.contacts.clear();
    }
}

Frame Pin::placement() const {
    return Frame::about(centre, exp_rotation(time_moved * spin), time_moved * velocity);
}

Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials) {
    Eigen::VectorXd masses = Eigen::VectorXd::Zero(solid.mesh.vertex_count());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Vec5 own = corner_masses(solid, materials, e);
        for (int i = 0; i < 5; ++i) masses[solid.mesh.elements[e][i]] += own[i];
    }
    return masses;
}

}  // namespace choron
