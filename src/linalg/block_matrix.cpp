#include "linalg/block_matrix.h"

#include <algorithm>
#include <utility>

namespace choron {

BlockMatrix::BlockMatrix(SymmetricMatrix pattern) : pattern_(std::move(pattern)) {
    for (int column = 0; column < 4 * pattern_.size(); ++column) {
        const int* starts = &pattern_.column_starts[column / 4];
        for (int k = starts[0]; k < starts[1]; ++k) {
            const int first = 4 * pattern_.rows[k];
            for (int row = std::max(first, column); row < first + 4; ++row)
                entries_.rows.push_back(row);
        }
        entries_.column_starts.push_back(static_cast<int>(entries_.rows.size()));
    }
    set_zero();
}

void BlockMatrix::set_zero() {
    entries_.values.assign(entries_.rows.size(), 0.0);
}

bool BlockMatrix::has(int row, int column) const {
    return std::binary_search(pattern_.rows.begin() + pattern_.column_starts[column],
                              pattern_.rows.begin() + pattern_.column_starts[column + 1], row);
}

void BlockMatrix::add(int row, int column, const Mat4& block) {
    const auto first = pattern_.rows.begin() + pattern_.column_starts[column];
    const auto last = pattern_.rows.begin() + pattern_.column_starts[column + 1];
    const auto place = std::lower_bound(first, last, row) - first;
    for (int j = 0; j < 4; ++j) {
        const auto start = entries_.column_starts[4 * column + j] + 4 * place - j;
        for (int i = row == column ? j : 0; i < 4; ++i) entries_.values[start + i] += block(i, j);
    }
}

}  // namespace choron
