#pragma once

#include <vector>

#include "linalg/panel_kernels.h"
#include "linalg/sparse.h"

namespace choron {

/// A Cholesky factor repacked for speed: float panels, swept with SIMD, with separate subtrees of
/// the elimination tree on separate threads. Its backward error is about 1e-7.
class PackedFactor final : public LinearSolver {
public:
    explicit PackedFactor(const SymmetricMatrix& A);

    void solve(Points& b, std::span<const int> columns) override;

private:
    /// A part of the elimination tree that one thread sweeps. Siblings would add to the same rows
    /// of their ancestors, so each adds to slots of its own, which the parent collects in order.
    struct Task {
        std::vector<Task> children;
        std::vector<Panel> panels;
        int first_column = 0;
        int columns = 0;
        int first_spill_slot = 0;
        std::vector<int> spill_targets;  ///< for each of its own slots, the parent's slot
    };
    class Packer;

    void forward(const Task& task);
    void backward(const Task& task);

    double scale_;  ///< the panels are those of A * scale, which keeps floats in range
    std::vector<int> permutation_;
    Task root_;
    Eigen::Matrix4Xf slots_;  ///< the rows of L, then the tasks' own slots
};

}  // namespace choron
