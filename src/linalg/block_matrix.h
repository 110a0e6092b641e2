#pragma once

#include "linalg/sparse.h"

namespace choron {

/// A sparse symmetric matrix of 4x4 blocks, such as a Hessian, in which the four coordinates mix.
class BlockMatrix {
public:
    /// All zero, with room for a block wherever the pattern has an entry.
    explicit BlockMatrix(SymmetricMatrix pattern);

    /// Whether its pattern has this block, of the lower triangle.
    bool has(int row, int column) const;

    void set_zero();

    /// Adds to the block, and to its mirror image. The row must not be less than the column.
    void add(int row, int column, const Mat4& block);

    const SymmetricMatrix& entries() const { return entries_; }

private:
    SymmetricMatrix pattern_;
    SymmetricMatrix entries_;
};

}  // namespace choron
