#pragma once

#include "dynamics/constraint_solver.h"

namespace choron {

/// Q, where r^T Q r is the trace of the compliance that turning gives the point at r.
Mat4 turning_spread(const Mat6& mobility);

/// Projected Gauss-Seidel on the multipliers, for at most so many sweeps. Returns the largest
/// correction of the last one, in slops.
double relax(std::span<RigidModel> models, std::span<ConstraintRow> rows, int most_sweeps);

}  // namespace choron
