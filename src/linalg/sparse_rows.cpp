#include "linalg/sparse_rows.h"
#include "linalg/point_sums.h"

#include <algorithm>
#include <numeric>
#include <utility>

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

SparseRows SparseRows::by_ranges(int rows, int columns,
                                 const std::function<void(int, int, SparseRows&)>& add_rows) {
    constexpr int kRanges = 64;
    const int length = rows / kRanges + 1;
    std::vector<SparseRows> parts(kRanges);
    for_each_range(rows, length, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        add_rows(static_cast<int>(first), static_cast<int>(end), parts[first / length]);
    });
    SparseRows all{columns};
    all.entries.reserve(
        std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                              [](const SparseRows& own) { return own.entries.size(); }));
    for (const SparseRows& part : parts) {
        const int before = all.starts.back();
        for (int i = 1; i <= part.rows(); ++i) all.starts.push_back(before + part.starts[i]);
        all.entries.insert(all.entries.end(), part.entries.begin(), part.entries.end());
    }
    return all;
}

double SparseRows::at(int i, int j) const {
    const std::span<const Entry> own = row(i);
    const auto found = std::ranges::lower_bound(own, j, {}, &Entry::column);
    return found != own.end() && found->column == j ? found->value : 0.0;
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
    return by_ranges(rows(), other.columns, [&](int first, int end, SparseRows& product) {
        std::vector<double> sums(other.columns);
        std::vector<int> last_rows(other.columns, kNoRow);
        std::vector<int> pattern;
        for (int i = first; i < end; ++i) {
            for (const auto [k, left] : row(i)) {
                for (const auto [j, right] : other.row(k)) {
                    if (std::exchange(last_rows[j], i) != i) pattern.push_back(j);
                    sums[j] += left * right;
                }
            }
            std::ranges::sort(pattern);
            for (const int j : pattern) product.entries.push_back({j, std::exchange(sums[j], 0.0)});
            product.end_row();
            pattern.clear();
        }
    });
}

Points SparseRows::operator*(const Points& x) const {
    return points_from(rows(), [&](Eigen::Index i) {
        Vec4 sum = Vec4::Zero();
        for (const auto [j, value] : row(static_cast<int>(i))) sum += value * x.col(j);
        return sum;
    });
}

void SparseRows::operator*=(double factor) {
    for (Entry& entry : entries) entry.value *= factor;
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
