#pragma once

#include <span>
#include <vector>

#include "linalg/packed_factor.h"

namespace choron {

/// Rows that are added below a packed factor, which itself stays as it is.
///
/// When a vertex is split, its twin is written as parent + offset. With all offsets held at zero
/// the matrix is the old one, so the offsets only add rows:
///
///     [ A   B^T ]   [ L     ] [ L     ]^T
///     [ B   C   ] = [ W   K ] [ W   K ],      W = B L^-T,    K K^T = C - W W^T.
///
/// Each row costs a quarter of a forward sweep, as a sweep takes four right-hand sides.
class Border {
public:
    /// It takes the slots after the base's, whose first `base_rows` are the rows of L.
    Border(int base_rows, int first_slot) : base_rows_(base_rows), first_slot_(first_slot) {}

    int rows() const { return static_cast<int>(parents_.size()); }
    int end_slot() const { return first_slot_ + rows(); }
    double entries() const { return entries_; }

    /// Gives a slot to a new row: an offset from the slot `parent`, or from zero if that is
    /// `kNoRow`. The border is of no use until `factor_new_rows` has run.
    int add_row(int parent);

    /// The row of L from which this slot is offset in the end, or `kNoRow`.
    int root(int slot) const;

    /// The matrix is A * scale. Returns false if a pivot is lost in rounding.
    bool factor_new_rows(const SymmetricMatrix& A, double scale, std::span<const int> slot_of_row,
                         const PackedFactor& base);

    /// Solves with the base and the border together, in place.
    void solve(const PackedFactor& base, Eigen::Matrix4Xf& slots) const;

private:
    int parent(int slot) const {
        return slot < first_slot_ ? kNoRow : parents_[slot - first_slot_];
    }
    void forward(const PackedFactor& base, Eigen::Matrix4Xf& slots) const;
    bool add_panel(int first, int width, Mat4 C, const Eigen::Matrix4Xf& W);

    int base_rows_;
    int first_slot_;
    int factored_rows_ = 0;
    std::vector<int> parents_;
    std::vector<Panel> panels_;  ///< each holds up to four rows, as [ -inv(K) W, inv(K) ]^T
    double entries_ = 0.0;
};

}  // namespace choron
