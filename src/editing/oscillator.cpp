#include "editing/oscillator.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "dynamics/stage.h"

namespace choron {
namespace {

using Eigen::VectorXd;

/// A mode that has died away would go on in subnormal numbers, which are very slow.
double flushed(double value) {
    return std::abs(value) < 1e-100 ? 0.0 : value;
}

Eigen::Matrix<double, 2, 3> transition(double stiffness, double damping, double h) {
    using Map = Eigen::Matrix<double, 2, 3>;
    const double length = kStageShare * h;
    const auto stage = [&](Map state) {
        state(1, 2) += length / std::sqrt(h);
        state.row(1) = (state.row(1) - length * stiffness * state.row(0)) /
                       (1.0 + length * (damping + length * stiffness));
        state.row(0) += length * state.row(1);
        return state;
    };
    const Map start = Map::Identity();
    return stage(start + kExtrapolation * (stage(start) - start));
}

}  // namespace

Oscillator::Oscillator(double stiffness, double damping, std::vector<double> steps,
                       bool holds_start, std::optional<State> end)
    : steps_(std::move(steps)), least_forces_(VectorXd::Zero(std::ssize(steps_) + 2)) {
    for (const double h : steps_) transitions_.push_back(transition(stiffness, damping, h));
    if (!holds_start) {
        // A hundredth of what it would cost to build up the same energy over the whole run.
        const double seconds = std::reduce(steps_.begin(), steps_.end());
        start_scale_.rate = 10.0 * std::sqrt(seconds);
        start_scale_.z = start_scale_.rate / std::sqrt(stiffness + 1.0 / (seconds * seconds));
    }
    if (!end) return;
    const int last = static_cast<int>(steps_.size()) + 1;
    const VectorXd of_end = gradient(last, {1.0, 0.0});
    const VectorXd of_rate = (of_end - gradient(last - 1, {1.0, 0.0})) / steps_.back();
    for (const auto& [whole, wanted] : {std::pair(of_end, end->z), {of_rate, end->rate}}) {
        VectorXd own = whole;
        for (const VectorXd& other : end_gradients_) own -= own.dot(other) * other;
        own.normalize();
        least_forces_ += (wanted - whole.dot(least_forces_)) / whole.dot(own) * own;
        end_gradients_.push_back(std::move(own));
    }
}

VectorXd Oscillator::response(int index) const {
    VectorXd forces =
        index == 0 ? gradient(1, {1.0, -steps_.front()}) : gradient(index, {1.0, 0.0});
    for (const VectorXd& held : end_gradients_) forces -= forces.dot(held) * held;
    return run(forces);
}

VectorXd Oscillator::run(const VectorXd& forces) const {
    VectorXd path(forces.size());
    State now{start_scale_.z * forces[0], start_scale_.rate * forces[1]};
    path[0] = now.z - steps_.front() * now.rate;
    path[1] = now.z;
    for (Eigen::Index i = 2; i < path.size(); ++i) {
        const Eigen::Vector2d next =
            transitions_[i - 2] * Eigen::Vector3d(now.z, now.rate, forces[i]);
        now = {flushed(next[0]), flushed(next[1])};
        path[i] = now.z;
    }
    return path;
}

VectorXd Oscillator::gradient(int index, State weights) const {
    VectorXd result = VectorXd::Zero(least_forces_.size());
    for (int i = index; i >= 2; --i) {
        const Eigen::Vector3d earlier =
            transitions_[i - 2].transpose() * Eigen::Vector2d(weights.z, weights.rate);
        weights = {flushed(earlier[0]), flushed(earlier[1])};
        result[i] = earlier[2];
    }
    result[0] = start_scale_.z * weights.z;
    result[1] = start_scale_.rate * weights.rate;
    return result;
}

}  // namespace choron
