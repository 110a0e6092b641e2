#include "bodies/grab.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/grip.h"
#include "bodies/rigid_motion.h"

namespace choron {
namespace {

/// The radius of a hand's grip, in breadths of the piece. A sheet is only pinched.
constexpr double kGrabRadius = 0.9;
constexpr double kSheetGrabRadius = 0.25;

Mat4 attitude_of(const Piece& piece, const std::vector<Material>& materials) {
    if (piece.pose) return piece.pose->rotation;
    return best_turn(piece.solid->mesh.vertices, piece.x(), lumped_masses(*piece.solid, materials));
}

}  // namespace

std::optional<Grab> Grab::take_nearest(std::span<const Body> bodies, const Vec4& point) {
    const Body* owner = nullptr;
    Foothold held;
    for (const Body& body : bodies) {
        if (body.kind == Kind::kStatic) continue;
        Foothold own = nearest_now(body.pieces, point, held.nearest.distance);
        if (own.piece == nullptr) continue;
        held = std::move(own);
        owner = &body;
    }
    if (owner == nullptr) return std::nullopt;
    return take(*owner, {held.piece, 1}, held.rest_point());
}

double Grab::take_hold(std::span<const Piece> pieces, const std::vector<Material>& materials) {
    const Foothold held = nearest_at_rest(pieces, rest_point);
    if (held.piece == nullptr) return held.nearest.distance;
    const Solid& solid = *held.piece->solid;
    const double radius = (solid.is_sheet() ? kSheetGrabRadius : kGrabRadius) * breadth_of(solid);
    piece = held.piece->id;
    rest_point = held.rest_point();
    weights =
        Grip::round(held.nearest, radius, solid, lumped_masses(solid, materials)).point(rest_point);
    return held.nearest.distance;
}

void Grab::turn(const Body& owner, const Mat4& rotation) {
    const Piece& held = *std::ranges::find(owner.pieces, piece, &Piece::id);
    if (!attitude) attitude = attitude_of(held, owner.materials);
    attitude = rotation * *attitude;
}

void Grab::twist(Body& owner, double time_step) const {
    if (!attitude) return;
    constexpr double kRate = 15.0;  // at which the lag shrinks, in 1/s
    Piece& held = *std::ranges::find(owner.pieces, piece, &Piece::id);
    const Bivector lag =
        wedge(Mat4(*attitude * attitude_of(held, owner.materials).transpose())) / 2.0;
    const Bivector spin = std::min(kRate, 0.5 / time_step) * lag;
    if (held.pose) {
        held.pose = held.pose->about(rest_point);
        held.pose->spin = spin;
        return;
    }

    const Eigen::VectorXd masses = lumped_masses(*held.solid, owner.materials);
    const RigidModes modes(held.x(), masses);
    Vec10 kick = Vec10::Zero();
    kick.tail<6>() =
        inertia_tensor(modes.second_moment()) * spin - modes.momentum(held.v()).tail<6>();
    const Points change = modes.velocities(kick);
    held.v.edit() += change.colwise() - weights.at(change);
}

std::optional<Grab> Grab::take(const Body& body, std::span<const Piece> pieces,
                               const Vec4& rest_point) {
    Grab grab{.body = body.id, .rest_point = rest_point};
    if (!std::isfinite(grab.take_hold(pieces, body.materials))) return std::nullopt;
    grab.hand = grab.goal = grab.held_point(*std::ranges::find(pieces, grab.piece, &Piece::id));
    return grab;
}

}  // namespace choron
