#pragma once

#include <array>
#include <span>

#include "bodies/rigid_motion.h"
#include "dynamics/force_range.h"

namespace choron {

/// A piece as the constraint solver sees it: ten ways to move as a whole.
struct RigidModel {
    Vec10 motion_under(const Vec10& wrench) const {
        return (Vec10() << wrench.head<4>() / mass, mobility * wrench.tail<6>()).finished();
    }

    /// A light piece under a heavy load passes that on only slowly in sweeps, and is flung by the
    /// least error in it. So they give it this many times its inertia, about its first guess (a
    /// proximal term). Its weight stays its own, so what rests is still exactly in balance.
    double boost_under(double load, double heaviest_mass) const;

    double mass;    ///< over h^2
    Mat6 inertia;   ///< over h^2
    Mat6 mobility;  ///< its inverse
    Vec10 motion;   ///< a guess, and then the answer

    double radius;      ///< which makes a turn a length
    double tolerance;   ///< of that answer
    double fall = 0.0;  ///< how far it would go under its weight, if a load may add to its inertia
};

/// Whether some are so much lighter than others that sweeps converge slowly.
bool masses_differ(std::span<const RigidModel> models);

/// A constraint between rigid pieces, on such models.
struct ConstraintRow {
    static constexpr int kNoBody = -1;

    std::array<int, 2> bodies{kNoBody, kNoBody};
    std::array<Vec4, 2> arms;  ///< from their centres
    Vec4 error;                ///< were neither to move
    Vec4 normal;
    Vec4 force;  ///< the warm start, and then the answer
    ForceRange range;
    double friction;
    double compliance;        ///< its own
    double rigid_compliance;  ///< h^2 / m, summed over its ends
    double slop;
    int manifold;
};

struct SolverEffort {
    double share;     ///< of the usual number of sweeps
    bool is_crowded;  ///< so much is awake that a small island is worth no more than a part of a
                      ///< heap
    bool has_joints = false;
};

/// Finds the motions q and the forces f for which M q = J^T f, and each row's law holds for
/// its error + J q.
///
/// Sweeps of Gauss-Seidel find which contacts push. Newton's method then solves a small or a
/// tree-like island to the tolerance, whatever its masses. In a heap it would spend its steps on
/// contacts that come and go, so there it waits until the heap is calm.
void solve_constraints(std::span<RigidModel> models, std::span<ConstraintRow> rows,
                       SolverEffort effort);

}  // namespace choron
