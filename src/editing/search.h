#pragma once

#include "editing/probe.h"

// The cheapest edit that meets some conditions is a sum of pushes, one for each mode at each step
// that the conditions read. So modes couple only through a few equations, whatever the clip's
// length.

namespace choron {

/// The paths that the modes take when each is pushed towards a greater z at one step.
struct Push {
    int step;
    Eigen::MatrixXd paths;
};

/// A probe at the step of one push.
struct Term {
    Probe probe;
    int push;
    double sign;
};

/// The terms' sum is to be a handle's position, or its velocity times a step of so many seconds.
struct Condition {
    std::size_t handle;
    std::optional<double> seconds;
    std::vector<Term> terms;
};

/// The strength of each push, as a column, for each mode. `blank` is the edit without them. Throws
/// `HandleError` if the conditions cannot all be met.
Eigen::MatrixXd search_pushes(const PieceEdit& blank, std::span<const Push> pushes,
                              std::span<const Condition> conditions,
                              std::span<const Handle> handles);

}  // namespace choron
