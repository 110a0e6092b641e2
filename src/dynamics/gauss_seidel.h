#pragma once

#include "dynamics/constraint_solver.h"

namespace choron {

/// Q, where r^T Q r is the trace of the compliance that turning gives the point at r.
Mat4 turning_spread(const Mat6& mobility);

/// Projected Gauss-Seidel on the multipliers, for at most so many sweeps. Returns the largest
/// correction of the last one, in slops.
///
/// A light piece under a heavy load would pass that load on only slowly, and be flung by the least
/// error in it. So it is given more inertia, about its first guess (a proximal term). Its weight
/// stays its own, so what rests is still exactly in balance.
double relax(std::span<RigidModel> models, std::span<ConstraintRow> rows, int most_sweeps);

}  // namespace choron
