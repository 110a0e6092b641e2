#include "bodies/set_kind.h"

#include "bodies/inertia.h"
#include "bodies/rigid_motion.h"

namespace choron {
namespace {

/// The pose that has a soft piece's centre and momenta.
RigidPose stiffened(const Piece& piece, const std::vector<Material>& materials) {
    const Inertia inertia(*piece.solid, materials);
    const Eigen::VectorXd masses = lumped_masses(*piece.solid, materials);
    const RigidModes now(piece.x(), masses);
    const Vec10 momentum = now.momentum(piece.v());
    const Mat4 rotation = RigidPose::fit(piece.solid->mesh.vertices, piece.x(), piece.v()).rotation;
    return {inertia.centre(), rotation, now.centre(), momentum.head<4>() / inertia.mass(),
            inertia.spin(rotation, momentum.tail<6>())};
}

}  // namespace

void set_kind(Body& body, Kind kind) {
    if (kind == body.kind || body.is_half_space) return;
    for (Piece& piece : body.pieces) {
        RigidPose pose = piece.pose ? *piece.pose : stiffened(piece, body.materials);
        if (kind == Kind::kStatic) pose = {pose.pivot, pose.rotation, pose.position};
        const bool is_soft = kind == Kind::kSoft;
        piece.x = is_soft ? pose.positions(piece.solid->mesh.vertices) : Points();
        piece.v = is_soft ? pose.velocities(piece.solid->mesh.vertices) : Points();
        piece.pose = is_soft ? std::nullopt : std::optional(pose);
        piece.plastic = nullptr;
        piece.cache = {};
        piece.crack.reset();
    }
    body.kind = kind;
}

}  // namespace choron
