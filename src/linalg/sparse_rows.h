#pragma once

#include <functional>
#include <vector>

#include "linalg/sparse.h"

namespace choron {

/// Any sparse matrix, by compressed rows.
struct SparseRows {
    struct Entry {
        int column;
        double value;
    };

    /// Both triangles.
    static SparseRows of(const SymmetricMatrix& A);

    /// `add_rows(first, end, part)` gives an empty matrix those rows. It runs on any threads.
    static SparseRows by_ranges(int rows, int columns,
                                const std::function<void(int, int, SparseRows&)>& add_rows);

    int rows() const { return static_cast<int>(starts.size()) - 1; }
    std::span<const Entry> row(int i) const {
        return std::span(entries).subspan(starts[i], starts[i + 1] - starts[i]);
    }
    double at(int i, int j) const;
    void end_row() { starts.push_back(static_cast<int>(entries.size())); }

    SparseRows transposed() const;
    SparseRows operator*(const SparseRows& other) const;
    Points operator*(const Points& x) const;
    void operator*=(double factor);

    /// Of one that is symmetric.
    SymmetricMatrix lower_triangle() const;

    int columns = 0;
    std::vector<int> starts{0};
    std::vector<Entry> entries;  ///< by ascending columns in each row
};

}  // namespace choron
