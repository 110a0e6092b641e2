#pragma once

#include "dynamics/constraint_solver.h"

namespace choron {

struct NewtonGoal {
    int most_steps;
    double slops = 1.0;  ///< by which the constraints may be violated
};

/// Minimises
///
///     sum over models of q^T M q / 2 + sum over rows of penalty(error + J q)
///
/// by Newton's method with a line search, and updates the multipliers. The friction limits follow
/// the normal forces from one Newton step to the next, which makes the friction Coulomb's. It can
/// then stiffen the penalties and go on, until the constraints hold.
///
/// Short of the minimum, stiff penalties give wild forces. So if it does not reach its
/// goal, it changes nothing and returns false.
bool solve_by_newton(std::span<RigidModel> models, std::span<ConstraintRow> rows, NewtonGoal goal);

}  // namespace choron
