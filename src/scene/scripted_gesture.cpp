#include "scene/scripted_gesture.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

/// How long a tool shows before it acts.
constexpr double kWarningSeconds = 0.35;

std::vector<Vec4> path_so_far(const Scalpel& scalpel) {
    const std::vector<Vec4>& path = scalpel.path;
    double left = scalpel.distance_after(scalpel.steps_taken);
    std::vector<Vec4> covered{path.front()};
    for (std::size_t i = 1; i < path.size() && left > 0.0; ++i) {
        const Vec4 leg = path[i] - path[i - 1];
        covered.emplace_back(path[i - 1] + std::min(1.0, left / leg.norm()) * leg);
        left -= leg.norm();
    }
    return covered;
}

/// A line in the slice that a knife would draw to make this cut, across the pieces that it meets.
/// It is empty if there are none, or if the blade lies along the slice.
std::vector<Vec4> knife_line(const Blade& blade, const State& state, const Frame& slice) {
    const Vec4 across = slice.rotation.col(3);
    const Vec4 normal = blade.plane.normal - blade.plane.normal.dot(across) * across;
    Box met;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            const Points x = piece.positions();
            const Eigen::RowVectorXd levels = blade.plane.normal.transpose().lazyProduct(x);
            if (levels.minCoeff() < blade.plane.offset && levels.maxCoeff() > blade.plane.offset)
                met.add(x);
        }
    }
    if (normal.norm() < 1e-3 || !met.min.allFinite()) return {};

    Vec4 middle = std::isfinite(blade.radius) ? blade.from : met.centre();
    middle -= Hyperplane::of(slice).signed_distance(middle) * across;
    middle -= blade.plane.signed_distance(middle) / normal.squaredNorm() * normal;

    // Downwards, unless the blade is nearly level.
    const Vec4 down = -slice.rotation.col(1);
    Vec4 heading = std::abs(down.dot(normal.normalized())) < 0.9 ? down : slice.rotation.col(0);
    heading = (heading - heading.dot(normal) / normal.squaredNorm() * normal).normalized();
    const Vec4 arm = std::min(blade.radius, 0.7 * met.size().dot(heading.cwiseAbs())) * heading;
    return {middle - arm, middle + arm};
}

void add_warning(const Command& command, const State& state, const Frame& slice, double progress,
                 Gesture& gesture) {
    if (const auto* cut = std::get_if<Cut>(&command)) {
        std::vector<Vec4> line = knife_line(cut->blade, state, slice);
        if (line.empty()) return;
        line[1] = line[0] + progress * (line[1] - line[0]);
        gesture.strokes.push_back(std::move(line));
    }
    std::visit(
        [&](const auto& tool) {
            if constexpr (requires { tool.ball.radius; }) {
                if (std::isfinite(tool.ball.radius)) gesture.balls.push_back(tool.ball);
            }
        },
        command);
}

}  // namespace

Gesture scripted_gesture(const Scene& scene, const State& state) {
    Gesture gesture;
    for (const auto& [id, grab] : state.grabs) {
        if (grab.lets_go_at_goal) gesture.cursors.push_back(grab.hand);
    }
    if (state.indenter) gesture.balls.push_back(state.indenter->ball());
    for (const auto& [id, scalpel] : state.scalpels)
        gesture.strokes.push_back(path_so_far(scalpel));
    for (const auto& [step, command] : scene.events_from(std::max(1, state.step))) {
        const double wait = (step - state.step) * state.settings.time_step / kWarningSeconds;
        if (wait >= 1.0) break;
        add_warning(command, state, scene.view_at(state.time).frame(), 1.0 - wait, gesture);
    }
    return gesture;
}

}  // namespace choron
