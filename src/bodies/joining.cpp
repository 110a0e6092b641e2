#include "bodies/joining.h"

#include <Eigen/LU>
#include <algorithm>

#include "bodies/sleep.h"
#include "math/decompositions.h"

namespace choron {
namespace {

/// The radius of a joint's grip on a soft piece, in breadths of that.
constexpr double kJointGripRadius = 0.35;

/// Matter that is no further off than this share of a cell is still there. A curved shape's mesh
/// falls short of it by as much.
constexpr double kFootholdTolerance = 0.1;

bool is_near(const Foothold& held) {
    return held.piece != nullptr &&
           held.nearest.distance <= kFootholdTolerance * held.piece->solid->cell_size;
}

void take_hold(JointEnd& end, const Foothold& held, const Body& body) {
    const Solid& solid = *held.piece->solid;
    end.piece = held.piece->id;
    end.solid = held.piece->solid;
    end.grip = nullptr;
    if (body.kind != Kind::kSoft) return;
    end.grip =
        std::make_shared<Grip>(Grip::round(held.nearest, kJointGripRadius * breadth_of(solid),
                                           solid, lumped_masses(solid, body.materials)));
}

/// Returns whether it has a hold. A point in the face of a cut stays with the piece that had it.
bool find_again(JointEnd& end, const Body* body) {
    if (body == nullptr) return false;
    Foothold held = nearest_at_rest(body->pieces, end.foothold);
    if (!is_near(held)) return false;
    const auto own = std::ranges::find(body->pieces, end.piece, &Piece::id);
    if (own != body->pieces.end() && &*own != held.piece) {
        Foothold old = nearest_at_rest({&*own, 1}, end.foothold);
        if (old.nearest.distance <= held.nearest.distance + 1e-9 * own->solid->size)
            held = std::move(old);
    }
    take_hold(end, held, *body);
    return true;
}

/// A grip that is flat or inside out has no axes of its own.
Mat4 invertible_gradient(const Grip& grip, const Points& x) {
    const Mat4 F = grip.gradient(x);
    return F.determinant() > 0.05 ? F : nearest_rotation(F);
}

}  // namespace

JointFrame JointEnd::frame_in(const RigidPose& pose) const {
    return {pose.rotation * rest.axes, pose.at(rest.origin)};
}

JointFrame JointEnd::frame_in(const Points& x) const {
    return {invertible_gradient(*grip, x) * rest.axes, grip->point(rest.origin).at(x)};
}

std::optional<JointEnd> end_on(const Body& body, const JointFrame& frame) {
    const Foothold held = nearest_now(body.pieces, frame.origin);
    if (held.piece == nullptr || (body.kind == Kind::kSoft && !is_near(held))) return std::nullopt;
    JointEnd end{.body = body.id, .foothold = held.rest_point()};
    take_hold(end, held, body);
    if (const std::optional<RigidPose>& pose = held.piece->pose) {
        end.rest = {pose->rotation.transpose() * frame.axes,
                    pose->frame().inverse() * frame.origin};
        return end;
    }
    const Mat4 inverse = invertible_gradient(*end.grip, held.piece->x()).inverse();
    end.rest = {inverse * frame.axes, end.foothold};
    if (!end.solid->is_sheet())
        end.rest.origin += inverse * (frame.origin - end.frame_in(held.piece->x()).origin);
    return end;
}

double lever_for(const Joint& joint) {
    double lever = std::numeric_limits<double>::infinity();
    for (const JointEnd& end : joint.ends) {
        if (end.is_world()) continue;
        lever = std::min(lever, end.solid->rest_bounds.size().norm() / 2.0);
        if (end.grip) lever = std::min(lever, end.grip->reach / 2.0);
    }
    return lever;
}

void follow_matter(State& state) {
    for (Joint& joint : state.joints) {
        for (JointEnd& end : joint.ends) {
            if (joint.is_broken || end.is_world() || piece_of(end, state) != nullptr) continue;
            if (!find_again(end, state.find_body(end.body))) break_joint(joint, state);
        }
    }
}

bool has_same_ends(const Joint& a, const Joint& b) {
    return a.type == b.type && std::ranges::equal(a.ends, b.ends, [](const auto& p, const auto& q) {
               return p.body == q.body && p.rest.origin == q.rest.origin &&
                      p.rest.axes == q.rest.axes;
           });
}

void break_joint(Joint& joint, State& state) {
    joint.is_broken = true;
    joint.force.setZero();
    joint.multipliers.clear();
    for (JointEnd& end : joint.ends) {
        Body* const body = state.find_body(end.body);
        if (body != nullptr && body->kind != Kind::kStatic) wake(*body);
        end.solid = nullptr;
        end.grip = nullptr;
    }
}

const Piece* piece_of(const JointEnd& end, const State& state) {
    const Body* const body = state.find_body(end.body);
    if (body == nullptr || (body->kind == Kind::kSoft) != (end.grip != nullptr)) return nullptr;
    const auto piece = std::ranges::find(body->pieces, end.piece, &Piece::id);
    return piece != body->pieces.end() && piece->solid == end.solid ? &*piece : nullptr;
}

std::optional<JointFrames> frames_of(const Joint& joint, const State& state) {
    if (joint.is_broken) return std::nullopt;
    JointFrames frames{joint.ends[0].rest, joint.ends[1].rest};
    for (const int side : {0, 1}) {
        const JointEnd& end = joint.ends[side];
        if (end.is_world()) continue;
        const Piece* const piece = piece_of(end, state);
        if (piece == nullptr) return std::nullopt;
        frames[side] = piece->pose ? end.frame_in(*piece->pose) : end.frame_in(piece->x());
    }
    return frames;
}

bool excludes_contact(const Joint& joint, const State& state) {
    return !joint.is_broken && !joint.collides &&
           std::ranges::all_of(joint.ends, [&](const JointEnd& end) {
               const Body* const body = state.find_body(end.body);
               return body != nullptr && !body->is_half_space;
           });
}

}  // namespace choron
