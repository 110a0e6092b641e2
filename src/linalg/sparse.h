#pragma once

#include <span>
#include <vector>

#include "math/types.h"

namespace choron {

/// In a map from rows to rows, one that has no counterpart.
inline constexpr int kNoRow = -1;

/// A sparse symmetric matrix: the entries on and below the diagonal, by compressed columns.
struct SymmetricMatrix {
    std::vector<int> column_starts{0};
    std::vector<int> rows;  ///< ascending in each column, so the diagonal comes first
    std::vector<double> values;

    int size() const { return static_cast<int>(column_starts.size()) - 1; }
    double diagonal(int i) const { return values[column_starts[i]]; }

    /// Calls `visit(row, column, value)` for each stored entry.
    template <class Visit>
    void for_each_entry(Visit visit) const {
        for (int column = 0; column < size(); ++column) {
            for (int k = column_starts[column]; k < column_starts[column + 1]; ++k) {
                visit(rows[k], column, values[k]);
            }
        }
    }

    /// Applies the matrix to all four coordinates.
    Points operator*(const Points& x) const;
};

/// Sums contributions to a symmetric matrix, in memory for its distinct entries only.
class MatrixBuilder {
public:
    explicit MatrixBuilder(int size) : columns_(size) {}

    void grow(int size) { columns_.resize(size); }

    /// Adds to the entry and to its mirror image.
    void add(int row, int column, double value);

    /// The matrix of these rows and their columns, which must be ascending. Entries that have
    /// cancelled to rounding are left out, and the factor is smaller for it.
    SymmetricMatrix build(std::span<const int> rows) const;
    SymmetricMatrix build() const;

private:
    struct Entry {
        int row;
        double value;
    };
    std::vector<std::vector<Entry>> columns_;
    std::size_t entries_ = 0;
};

/// Solves A x = b for one symmetric positive definite A, and four coordinates at once.
class LinearSolver {
public:
    LinearSolver() = default;
    LinearSolver(const LinearSolver&) = delete;
    LinearSolver& operator=(const LinearSolver&) = delete;
    virtual ~LinearSolver() = default;

    /// Replaces b by x. Row i of A belongs to column `columns[i]` of b; others are left alone.
    virtual void solve(Points& b, std::span<const int> columns) = 0;

    /// Otherwise `solve` only comes near.
    virtual bool is_exact() const { return true; }

    /// The same, where b has one column for each row, in order.
    void solve_all(Points& b);
};

/// |A x - b| / | |A| |x| + |b| | for one solve with a seeded b. An inexact solver is repeated on
/// its residual.
double backward_error(const SymmetricMatrix& A, LinearSolver& solver);

}  // namespace choron
