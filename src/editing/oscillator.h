#pragma once

#include <optional>
#include <vector>

#include "math/types.h"

namespace choron {

/// One mode over a run of steps: z'' + damping z' + stiffness z = force, by SDIRK2 as in
/// the simulation. Of all paths that meet some conditions, it finds the one whose forces have the
/// least integral of squares.
///
/// That is a banded system, but its condition grows with the fourth power of the steps. Its
/// triangular factor is the oscillator's own step, so that is run backwards and then forwards.
///
/// A path has one value for the step before the first, which gives the first its velocity. Its rate
/// at the end is its last difference.
class Oscillator {
public:
    struct State {
        double z = 0.0;
        double rate = 0.0;
    };

    /// `steps` are in seconds, and at least two. A start that is not held may be anything, at a
    /// small cost.
    Oscillator(double stiffness, double damping, std::vector<double> steps, bool holds_start,
               std::optional<State> end);

    /// The cheapest path to the end, or all zero if that is free.
    Eigen::VectorXd least_path() const { return run(least_forces_); }

    /// The cheapest change of a path that moves its value at this index, and keeps its ends.
    Eigen::VectorXd response(int index) const;

private:
    /// Both take the start's two numbers, and then a force for each step, scaled to a cost of 1.
    Eigen::VectorXd run(const Eigen::VectorXd& forces) const;
    Eigen::VectorXd gradient(int index, State weights) const;

    /// From z, its rate and the step's scaled force, to the next z and rate.
    using Transition = Eigen::Matrix<double, 2, 3>;

    std::vector<double> steps_;
    std::vector<Transition> transitions_;
    State start_scale_;
    std::vector<Eigen::VectorXd> end_gradients_;  ///< orthonormal
    Eigen::VectorXd least_forces_;
};

}  // namespace choron
