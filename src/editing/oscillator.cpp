#include "editing/oscillator.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace choron {
namespace {

using Eigen::VectorXd;

/// A mode that has died away would go on in subnormal numbers, which are very slow.
double flushed(double value) {
    return std::abs(value) < 1e-100 ? 0.0 : value;
}

}  // namespace

Oscillator::Oscillator(double stiffness, double damping, std::vector<double> steps,
                       bool holds_start, std::optional<State> end)
    : stiffness_(stiffness),
      damping_(damping),
      steps_(std::move(steps)),
      least_forces_(VectorXd::Zero(std::ssize(steps_) + 2)) {
    if (!holds_start) {
        // A hundredth of what it would cost to build up the same energy over the whole run.
        const double seconds = std::reduce(steps_.begin(), steps_.end());
        start_scale_.rate = 10.0 * std::sqrt(seconds);
        start_scale_.z = start_scale_.rate / std::sqrt(stiffness + 1.0 / (seconds * seconds));
    }
    if (!end) return;
    for (const auto& [weights, wanted] :
         {std::pair(State{1.0, 0.0}, end->z), {{0.0, 1.0}, end->rate}}) {
        const VectorXd whole = gradient(static_cast<int>(steps_.size()) + 1, weights);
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
        const double h = steps_[i - 2];
        now.rate =
            flushed(retention(h) * (now.rate + std::sqrt(h) * forces[i] - h * stiffness_ * now.z));
        path[i] = now.z = flushed(now.z + h * now.rate);
    }
    return path;
}

VectorXd Oscillator::gradient(int index, State weights) const {
    VectorXd result = VectorXd::Zero(least_forces_.size());
    for (int i = index; i >= 2; --i) {
        const double h = steps_[i - 2];
        weights.rate = flushed(retention(h) * (weights.rate + h * weights.z));
        weights.z = flushed(weights.z - h * stiffness_ * weights.rate);
        result[i] = std::sqrt(h) * weights.rate;
    }
    result[0] = start_scale_.z * weights.z;
    result[1] = start_scale_.rate * weights.rate;
    return result;
}

}  // namespace choron
