#pragma once

#include <array>
#include <span>

#include "bodies/rigid_motion.h"
#include "geometry/embedding.h"

namespace choron {

/// A piece as the constraint solver sees it: ten ways to move as a whole.
struct RigidModel {
    double mass;    ///< over h^2
    Mat6 inertia;   ///< over h^2
    Mat6 mobility;  ///< its inverse
    Vec10 load;     ///< from all but the constraints
    Vec10 motion;   ///< a guess, and then the answer

    double radius;      ///< which makes a turn a length
    double tolerance;   ///< of that answer
    double fall = 0.0;  ///< how far it would go under its weight, if a load may add to its inertia

    /// Each vertex of a soft piece also gives by itself, `softness` times as far as this says.
    std::span<const double> vertex_compliances;
    double softness = 0.0;
};

/// A constraint on such models.
struct ConstraintRow {
    static constexpr int kNoBody = -1;

    std::array<int, 2> bodies{kNoBody, kNoBody};
    std::array<Vec4, 2> arms;  ///< from their centres
    Vec4 error;                ///< were neither to move
    Vec4 normal;
    Vec4 force;  ///< the warm start, and then the answer
    double friction;
    double compliance;        ///< its own
    double local_compliance;  ///< of its soft ends, which the error already shows for this force
    double rigid_compliance;  ///< h^2 / m, summed over its rigid ends
    double slop;
    int manifold;

    /// Rows whose ends ride on the same vertices feel each other's forces there.
    struct SoftEnd {
        int model = kNoBody;
        EmbeddedView point{};
    };
    std::array<SoftEnd, 2> soft_ends{};
};

struct SolverEffort {
    double share;     ///< of the usual number of sweeps
    bool is_crowded;  ///< so much is awake that a small island is worth no more than a part of a
                      ///< heap

    /// If not, one update of the multipliers will do, as between a soft piece's iterations.
    bool is_final = true;
};

/// Finds the motions q and the forces f for which M q = load + J^T f, and each row's law holds for
/// its error + J q.
///
/// Sweeps of Gauss-Seidel find which contacts push. Newton's method then solves a small or a
/// tree-like island to the tolerance, whatever its masses. In a heap it would spend its steps on
/// contacts that come and go, so there it waits until the heap is calm.
void solve_constraints(std::span<RigidModel> models, std::span<ConstraintRow> rows,
                       SolverEffort effort);

}  // namespace choron
