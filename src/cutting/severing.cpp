#include "cutting/severing.h"

#include <algorithm>

#include "bodies/joining.h"
#include "math/segment.h"

namespace choron {
namespace {

/// How far either end of a joint goes in a step.
double pace_of(const Joint& joint, const State& state) {
    double speed = 0.0;
    for (const JointEnd& end : joint.ends) {
        const Piece* const piece = piece_of(end, state);
        if (piece == nullptr) continue;
        const Vec4 velocity = piece->pose
                                  ? piece->pose->velocity_at(piece->pose->at(end.rest.origin))
                                  : end.grip->point(end.rest.origin).at(piece->v());
        speed = std::max(speed, velocity.norm());
    }
    return speed * state.settings.time_step;
}

/// `meets(from, to, pace)` is asked of each segment.
template <class Meets>
bool sever_where(State& state, const Meets& meets) {
    bool has_cut_any = false;
    for (Joint& joint : state.joints) {
        const auto frames = joint.is_strand() ? frames_of(joint, state) : std::nullopt;
        if (!frames) continue;
        const std::vector<Vec4> path = strand_path(joint, *frames, state.settings);
        const double pace = pace_of(joint, state);
        const auto is_met = [&](const Vec4& from, const Vec4& to) { return meets(from, to, pace); };
        if (std::ranges::adjacent_find(path, is_met) == path.end()) continue;
        break_joint(joint, state);
        has_cut_any = true;
    }
    return has_cut_any;
}

}  // namespace

// A strand that swings towards a scalpel could pass its edge between two moves.
bool sever_strands(State& state, const Blade& blade) {
    return sever_where(state, [&](const Vec4& from, const Vec4& to, double pace) {
        const double first = blade.plane.signed_distance(from);
        const double last = blade.plane.signed_distance(to);
        if ((first < 0.0) == (last < 0.0)) return false;
        const Vec4 x = from + first / (first - last) * (to - from);
        return (!blade.start || blade.start->signed_distance(x) >= -pace) &&
               (!blade.end || blade.end->signed_distance(x) <= 0.0) && blade.reaches(x);
    });
}

bool sever_strands(State& state, const Ball& eraser) {
    return sever_where(state, [&](const Vec4& from, const Vec4& to, double /*pace*/) {
        return distance_to_segment(from, to, eraser.centre) <= eraser.radius;
    });
}

}  // namespace choron
