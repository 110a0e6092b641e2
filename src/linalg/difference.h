#pragma once

#include <span>
#include <vector>

#include "linalg/cholesky.h"

namespace choron {

/// An entry of a symmetric matrix, which also stands for its mirror image.
struct MatrixEntry {
    int row;
    int column;
    double value;
};

/// Merges rows of A, and compares: P^T A P - old, where P takes row i of A to `origins[i]` of the
/// old matrix, or drops it if that is `kNoRow`. What differs only by rounding is left out, so the
/// result is empty if A was made by splitting vertices.
std::vector<MatrixEntry> merged_difference(const SymmetricMatrix& A, std::span<const int> origins,
                                           const SymmetricMatrix& old);

/// The rows that these entries are in, ascending.
std::vector<int> rows_of(std::span<const MatrixEntry> entries);

/// Writes the sum of the entries as U U^T - D D^T. Neither has more columns than the change has
/// rows, however many elements made it, and both are triangular, so they fill in no more than L.
Cholesky::Modification as_low_rank(std::span<const MatrixEntry> entries);

}  // namespace choron
