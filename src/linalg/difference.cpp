#include "linalg/difference.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/indices.h"

namespace choron {
namespace {

/// Relative to the diagonal, smaller changes than this are rounding.
constexpr double kSameEntry = 1e-10;

}  // namespace

std::vector<MatrixEntry> merged_difference(const SymmetricMatrix& A, std::span<const int> origins,
                                           const SymmetricMatrix& old) {
    std::vector<double> changes(old.values.size());
    std::ranges::transform(old.values, changes.begin(), std::negate());
    std::map<std::pair<int, int>, double> new_entries;
    A.for_each_entry([&](int i, int j, double value) {
        const auto [column, row] = std::minmax(origins[i], origins[j]);
        if (column == kNoRow) return;
        if (row == column && i != j) value *= 2.0;
        int k = old.column_starts[column];
        const int end = old.column_starts[column + 1];
        while (k < end && old.rows[k] != row) ++k;
        if (k < end) {
            changes[k] += value;
        } else {
            new_entries[{row, column}] += value;
        }
    });

    std::vector<MatrixEntry> result;
    const auto keep = [&](int row, int column, double value) {
        if (value != 0.0 &&
            std::abs(value) > kSameEntry * std::max(old.diagonal(row), old.diagonal(column))) {
            result.push_back({row, column, value});
        }
    };
    auto change = changes.begin();
    old.for_each_entry(
        [&](int row, int column, double /*value*/) { keep(row, column, *change++); });
    for (const auto& [place, value] : new_entries) keep(place.first, place.second, value);
    return result;
}

std::vector<int> rows_of(std::span<const MatrixEntry> entries) {
    std::vector<int> rows;
    for (const MatrixEntry& entry : entries) rows.insert(rows.end(), {entry.row, entry.column});
    sort_unique(rows);
    return rows;
}

Cholesky::Modification as_low_rank(std::span<const MatrixEntry> entries) {
    Cholesky::Modification change{.rows = rows_of(entries)};
    const auto local = [&](int row) {
        return std::ranges::lower_bound(change.rows, row) - change.rows.begin();
    };
    Eigen::MatrixXd loss = Eigen::MatrixXd::Zero(std::ssize(change.rows), std::ssize(change.rows));
    for (const auto [row, column, value] : entries) {
        loss(local(row), local(column)) -= value;
        if (row != column) loss(local(column), local(row)) -= value;
    }

    // Taking elements away is a pure downdate. Anything else first adds a diagonal that dominates.
    Eigen::LLT<Eigen::MatrixXd> D(loss);
    if (D.info() != Eigen::Success) {
        const Eigen::VectorXd sums = loss.cwiseAbs().rowwise().sum();
        const Eigen::VectorXd diagonal = 2.0 * sums.array() + kSameEntry * sums.maxCoeff();
        change.U = diagonal.cwiseSqrt().asDiagonal();
        loss.diagonal() += diagonal;
        D.compute(loss);
    }
    change.D = D.matrixL();
    return change;
}

}  // namespace choron
