#include "linalg/sparse.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/indices.h"

namespace choron {

Points SymmetricMatrix::operator*(const Points& x) const {
    Points product = Points::Zero(4, size());
    for_each_entry([&](int row, int column, double value) {
        product.col(row) += value * x.col(column);
        if (row != column) product.col(column) += value * x.col(row);
    });
    return product;
}

void MatrixBuilder::add(int row, int column, double value) {
    if (row < column) std::swap(row, column);
    std::vector<Entry>& entries = columns_[column];
    const auto entry = std::ranges::lower_bound(entries, row, {}, &Entry::row);
    if (entry != entries.end() && entry->row == row) {
        entry->value += value;
    } else {
        entries.insert(entry, {row, value});
        ++entries_;
    }
}

SymmetricMatrix MatrixBuilder::build(std::span<const int> rows) const {
    std::vector<int> new_row(columns_.size(), kNoRow);
    std::vector<double> rounding(columns_.size());
    for (int i = 0; i < std::ssize(rows); ++i) {
        new_row[rows[i]] = i;
        if (!columns_[rows[i]].empty()) rounding[rows[i]] = 1e-12 * columns_[rows[i]].front().value;
    }
    SymmetricMatrix A;
    A.column_starts.reserve(rows.size() + 1);
    A.rows.reserve(entries_);
    A.values.reserve(entries_);
    for (const int column : rows) {
        for (const auto [row, value] : columns_[column]) {
            if (new_row[row] == kNoRow) continue;
            if (std::abs(value) < std::max(rounding[row], rounding[column])) continue;
            A.rows.push_back(new_row[row]);
            A.values.push_back(value);
        }
        A.column_starts.push_back(static_cast<int>(A.rows.size()));
    }
    return A;
}

SymmetricMatrix MatrixBuilder::build() const {
    return build(indices(columns_.size()));
}

void LinearSolver::solve_all(Points& b) {
    solve(b, indices(b.cols()));
}

double backward_error(const SymmetricMatrix& A, LinearSolver& solver) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> uniform(-1.0, 1.0);
    Points b(4, A.size());
    for (int i = 0; i < A.size(); ++i) {
        for (double& entry : b.col(i)) entry = A.diagonal(0) * uniform(random);
    }
    Points x = b;
    solver.solve_all(x);
    for (int round = 0; round < 30 && !solver.is_exact(); ++round) {
        Points correction = b - A * x;
        solver.solve_all(correction);
        x += correction;
    }

    SymmetricMatrix magnitudes = A;
    for (double& value : magnitudes.values) value = std::abs(value);
    return (A * x - b).norm() / (magnitudes * Points(x.cwiseAbs()) + b.cwiseAbs()).norm();
}

}  // namespace choron
