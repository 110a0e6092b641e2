#include "bodies/set_kind.h"

#include "bodies/inertia.h"
#include "bodies/rigid_motion.h"

namespace choron {
namespace {

/// The rigid motion that takes the rest shape nearest to where a piece is, pinned vertices first.
Frame fit_to_pins(const Piece& piece, Eigen::VectorXd weights) {
    const double heavy = kPinMassRatio * weights.sum();
    for (const PinnedVertex& held : piece.pinned) weights[held.vertex] = heavy;
    const Points& rest = piece.solid->mesh.vertices;
    const Vec4 centre = RigidModes(rest, weights).centre();
    return Frame::about(centre, best_turn(rest, piece.x(), weights),
                        RigidModes(piece.x(), weights).centre() - centre);
}

/// The pose that has a soft piece's momenta, and its centre unless that would tear it off its pins.
RigidPose stiffened(const Piece& piece, const std::vector<Material>& materials) {
    const Inertia inertia(*piece.solid, materials);
    const Eigen::VectorXd masses = lumped_masses(*piece.solid, materials);
    const RigidModes now(piece.x(), masses);
    const Vec10 momentum = now.momentum(piece.v());
    Mat4 rotation = RigidPose::fit(piece.solid->mesh.vertices, piece.x(), piece.v()).rotation;
    Vec4 centre = now.centre();
    if (!piece.pinned.empty()) {
        const Frame placement = fit_to_pins(piece, masses);
        rotation = placement.rotation;
        centre = placement * inertia.centre();
    }
    return {inertia.centre(), rotation, centre, momentum.head<4>() / inertia.mass(),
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
