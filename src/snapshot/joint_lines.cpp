#include "snapshot/joint_lines.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bodies/joining.h"

namespace choron {
namespace {

constexpr double kTurn = 2.0 * std::numbers::pi;

/// In levers.
constexpr double kRingRadius = 0.3;

void add_line(const std::vector<Vec4>& path, std::vector<Vec4>& ends) {
    for (std::size_t i = 1; i < path.size(); ++i) ends.insert(ends.end(), {path[i - 1], path[i]});
}

/// It winds round its axis in the two directions that have least of w.
std::vector<Vec4> coil(const Joint& joint, const Vec4& from, const Vec4& to) {
    constexpr int kTurns = 9;
    constexpr int kParts = 14 * kTurns;
    constexpr double kLead = 0.1;
    const Vec4 axis = (to - from).normalized();
    const Vec4 aside = std::abs(axis.z()) < 0.9 ? Vec4::UnitZ() : Vec4::UnitX();
    const double radius = std::min(0.25 * joint.lever, 0.08 * std::max(joint.length, joint.lever));
    const Vec4 first = (aside - aside.dot(axis) * axis).normalized();
    const Vec4 second = cross(axis, first, Vec4::UnitW()).normalized();
    std::vector<Vec4> path{from, from + kLead * (to - from)};
    for (int i = 0; i <= kParts; ++i) {
        const double t = static_cast<double>(i) / kParts;
        const double angle = kTurn * kTurns * t;
        path.emplace_back(from + std::lerp(kLead, 1.0 - kLead, t) * (to - from) +
                          radius * (std::cos(angle) * first + std::sin(angle) * second));
    }
    path.insert(path.end(), {to - kLead * (to - from), to});
    return path;
}

std::vector<Vec4> ring(const JointFrame& frame, Plane plane, double radius) {
    constexpr int kParts = 32;
    const auto [i, j] = kPlaneAxes[plane];
    std::vector<Vec4> path;
    for (int part = 0; part <= kParts; ++part) {
        const double angle = kTurn * part / kParts;
        path.push_back(
            frame * (radius * (std::cos(angle) * Vec4::Unit(i) + std::sin(angle) * Vec4::Unit(j))));
    }
    return path;
}

void add_free_ways(const Joint& joint, const JointFrame& frame, std::vector<Vec4>& marks) {
    if (joint.type == JointType::kSlider) {
        const auto [lower, upper] = joint.limits.value_or(std::array{
            std::min(0.0, joint.travel) - joint.lever, std::max(0.0, joint.travel) + joint.lever});
        add_line({frame * (lower * Vec4::UnitX()), frame * (upper * Vec4::UnitX())}, marks);
    }
    for (int plane = 0; plane < 6 && joint.type != JointType::kBall; ++plane) {
        if (is_free_plane(joint.type, static_cast<Plane>(plane)))
            add_line(ring(frame, static_cast<Plane>(plane), kRingRadius * joint.lever), marks);
    }
}

}  // namespace

Snapshot::JointLines lines_of(const Joint& joint, const State& state) {
    const std::optional<JointFrames> frames = frames_of(joint, state);
    if (!frames) return {};
    std::vector<Vec4> cords;
    std::vector<Vec4> marks;
    const auto& [first, second] = *frames;
    if (joint.type == JointType::kSpring) {
        add_line(coil(joint, first.origin, second.origin), cords);
    } else if (joint.type == JointType::kRope) {
        add_line(strand_path(joint, *frames, state.settings), cords);
    } else {
        add_free_ways(joint, second, marks);
    }
    for (const int side : {0, 1}) {
        const Vec4& origin = (*frames)[side].origin;
        if (side == 0 || joint.is_strand()) add_line({origin, origin}, marks);
        const Piece* const piece = piece_of(joint.ends[side], state);
        if (piece != nullptr && piece->pose)
            add_line({origin, piece->pose->at(joint.ends[side].foothold)}, cords);
    }
    return {to_points(cords), to_points(marks)};
}

}  // namespace choron
