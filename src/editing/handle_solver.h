#pragma once

#include "editing/probe.h"

// An edit minimises the integral of the squared force on the modes z, subject to conditions
// c(z) = 0 that read z at a few steps k. At the optimum, mode i takes the path
//
//     z_i(t) = base_i(t) + sum_k y_ik G_ik(t),    y_k = (dc / dz(k))^T lambda,
//
// where G_ik is its least-force response to a condition at step k. So the modes couple only through
// the few equations for lambda, whatever the clip's length.

namespace choron {

/// G for one step, with a row for each mode.
struct ModalResponse {
    int step;
    Eigen::MatrixXd paths;
};

/// A probe at the step of one response.
struct Term {
    Probe probe;
    int response;
    double sign;
};

/// The terms' sum is to be a handle's position, or its velocity times a step of so many seconds.
struct Condition {
    std::size_t handle;
    std::optional<double> seconds;
    std::vector<Term> terms;
};

/// The multipliers y, as a column for each response. `base` is the edit without them. Throws
/// `HandleError` if the conditions cannot all be met.
Eigen::MatrixXd solve_handles(const PieceEdit& base, std::span<const ModalResponse> responses,
                              std::span<const Condition> conditions,
                              std::span<const Handle> handles);

}  // namespace choron
