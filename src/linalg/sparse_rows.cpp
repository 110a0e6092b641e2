#include "linalg/sparse_rows.h"

#include <algorithm>
#include <numeric>

namespace choron {
namespace {

/// `list(add)` calls `add(row, column, value)` for every entry, with each row's in order.
template <class List>
SparseRows sorted_into_rows(int rows, int columns, const List& list) {
    SparseRows matrix{columns, std::vector<int>(rows + 1)};
    list([&](int row, int /*column*/, double /*value*/) { ++matrix.starts[row + 1]; });
    std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
    matrix.entries.resize(matrix.starts.back());
    std::vector<int> next = matrix.starts;
    list([&](int row, int column, double value) { matrix.entries[next[row]++] = {column, value}; });
    return matrix;
}

}  // namespace

SparseRows SparseRows::of(const SymmetricMatrix& A) {
    return sorted_into_rows(A.size(), A.size(), [&](const auto& add) {
        A.for_each_entry([&](int i, int j, double value) {
            add(i, j, value);
            if (i != j) add(j, i, value);
        });
    });
}

SparseRows SparseRows::transposed() const {
    return sorted_into_rows(columns, rows(), [&](const auto& add) {
        for (int i = 0; i < rows(); ++i) {
            for (const auto [j, value] : row(i)) add(j, i, value);
        }
    });
}

// Gustavson's algorithm.
SparseRows SparseRows::operator*(const SparseRows& other) const {
    SparseRows product{other.columns};
    std::vector<int> places(other.columns, -1);
    for (int i = 0; i < rows(); ++i) {
        const int start = product.starts.back();
        for (const auto [k, left] : row(i)) {
            for (const auto [j, right] : other.row(k)) {
                if (places[j] < start) {
                    places[j] = static_cast<int>(product.entries.size());
                    product.entries.push_back({j, 0.0});
                }
                product.entries[places[j]].value += left * right;
            }
        }
        std::ranges::sort(std::span(product.entries).subspan(start), {}, &Entry::column);
        product.end_row();
    }
    return product;
}

SymmetricMatrix SparseRows::lower_triangle() const {
    SymmetricMatrix A;
    for (int i = 0; i < rows(); ++i) {
        for (const auto [j, value] : row(i)) {
            if (j < i) continue;
            A.rows.push_back(j);
            A.values.push_back(value);
        }
        A.column_starts.push_back(static_cast<int>(A.rows.size()));
    }
    return A;
}

}  // namespace choron
