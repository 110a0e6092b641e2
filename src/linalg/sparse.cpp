#include "linalg/sparse.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <random>

namespace choron {

Points SymmetricMatrix::operator*(const Points& x) const {
    Points product = Points::Zero(4, size());
    for (int column = 0; column < size(); ++column) {
        for (int k = column_starts[column]; k < column_starts[column + 1]; ++k) {
            product.col(rows[k]) += values[k] * x.col(column);
            if (rows[k] != column) product.col(column) += values[k] * x.col(rows[k]);
        }
    }
    return product;
}

void MatrixBuilder::add(int row, int column, double value) {
    assert(row >= column);
    std::vector<Entry>& entries = columns_[column];
    const auto entry = std::ranges::lower_bound(entries, row, {}, &Entry::row);
    if (entry != entries.end() && entry->row == row) {
        entry->value += value;
    } else {
        entries.insert(entry, {row, value});
    }
}

SymmetricMatrix MatrixBuilder::build() {
    SymmetricMatrix A;
    for (const std::vector<Entry>& entries : columns_) {
        for (const auto [row, value] : entries) {
            const double diagonal = std::min(entries.front().value, columns_[row].front().value);
            if (std::abs(value) < 1e-13 * diagonal) continue;
            A.rows.push_back(row);
            A.values.push_back(value);
        }
        A.column_starts.push_back(static_cast<int>(A.rows.size()));
    }
    return A;
}

void LinearSolver::solve_all(Points& b) {
    std::vector<int> columns(b.cols());
    std::iota(columns.begin(), columns.end(), 0);
    solve(b, columns);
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

    SymmetricMatrix magnitudes = A;
    for (double& value : magnitudes.values) value = std::abs(value);
    return (A * x - b).norm() / (magnitudes * Points(x.cwiseAbs()) + b.cwiseAbs()).norm();
}

}  // namespace choron
