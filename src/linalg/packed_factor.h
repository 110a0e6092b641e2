#pragma once

#include <vector>

#include "linalg/cholesky.h"
#include "linalg/panel_kernels.h"

namespace choron {

/// A Cholesky factor repacked for speed: float panels, swept with SIMD, with separate subtrees of
/// the elimination tree on separate threads. Its backward error is about 1e-7.
class PackedFactor {
public:
    /// The panels are those of the matrix times `scale`, which is to keep floats in range.
    PackedFactor(const Cholesky& cholesky, double scale);

    /// Packs again the supernodes that a modification has reached.
    void refresh(const Cholesky& cholesky, const Cholesky::Modification& change);

    /// Sweeps work on this many slots: the rows of L, and then scratch that must start as zero.
    /// The first slot of scratch stays zero.
    int slot_count() const { return slot_count_; }

    double entries() const { return entries_; }

    /// Applies the inverse of L, and of its transpose.
    void forward(Eigen::Matrix4Xf& slots) const { forward(root_, slots); }
    void backward(Eigen::Matrix4Xf& slots) const { backward(root_, slots); }

private:
    /// A part of the elimination tree that one thread sweeps. Siblings would add to the same rows
    /// of their ancestors, so each adds to slots of its own, which the parent collects in order.
    struct Task {
        std::vector<Task> children;
        std::vector<Panel> panels;
        int first_node = 0;
        int first_column = 0;
        int columns = 0;
        int first_spill_slot = 0;
        std::vector<int> spill_targets;  ///< for each of its own slots, the parent's slot
    };
    class Packer;

    void fill(Task& task, const Cholesky& cholesky, const std::vector<bool>& is_stale);
    static void forward(const Task& task, Eigen::Matrix4Xf& slots);
    static void backward(const Task& task, Eigen::Matrix4Xf& slots);

    double scale_;
    Task root_;
    int slot_count_ = 0;
    double entries_ = 0.0;
};

}  // namespace choron
