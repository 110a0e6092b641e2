#include "linalg/aggregation.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace choron {
namespace {

/// An entry is strong if it is this part of the largest in both its row and its column.
constexpr double kStrength = 0.1;

/// The sweeps damp the spectrum from this part of its top upwards.
constexpr double kSmoothedPart = 1.0 / 20.0;

/// Of the Jacobi step that smooths the aggregates. Measured to be better than the usual 4/3.
constexpr double kOmega = 1.7;

/// Grows aggregates breadth first. One that stays small joins its strongest neighbour.
class Aggregator {
public:
    Aggregator(const SparseRows& A, std::size_t size)
        : A_(A), size_(size), largest_(A.rows()), aggregate_of_(A.rows(), kNoRow) {
        for (int i = 0; i < A.rows(); ++i) {
            for (const auto [j, value] : A.row(i)) largest_[i] = std::max(largest_[i], -value);
        }
    }

    /// Each row has a 1 in its aggregate's column.
    SparseRows tentative_prolongation() && {
        SparseRows T;
        for (int i = 0; i < A_.rows(); ++i) {
            if (aggregate_of_[i] == kNoRow) grow_from(i);
            T.entries.push_back({aggregate_of_[i], 1.0});
            T.end_row();
        }
        T.columns = count_;
        return T;
    }

private:
    void grow_from(int seed) {
        std::vector<int> members{seed};
        aggregate_of_[seed] = count_;
        std::pair<double, int> neighbour{0.0, kNoRow};
        for (std::size_t next = 0; next < members.size(); ++next) {
            const int i = members[next];
            for (const auto [j, value] : A_.row(i)) {
                const bool is_strong = -value > kStrength * std::max(largest_[i], largest_[j]);
                if (aggregate_of_[j] == kNoRow && is_strong && members.size() < size_) {
                    aggregate_of_[j] = count_;
                    members.push_back(j);
                } else if (aggregate_of_[j] != kNoRow && aggregate_of_[j] != count_) {
                    neighbour = std::max(neighbour, {-value, aggregate_of_[j]});
                }
            }
        }
        const bool joins = members.size() < size_ / 4 && neighbour.first > 0.0;
        for (const int i : members) aggregate_of_[i] = joins ? neighbour.second : count_;
        count_ += joins ? 0 : 1;
    }

    const SparseRows& A_;
    std::size_t size_;
    std::vector<double> largest_;  ///< pull in each row
    std::vector<int> aggregate_of_;
    int count_ = 0;
};

}  // namespace

float Aggregation::chebyshev_weight(int sweep) {
    const double node = std::cos(std::numbers::pi * (sweep + 0.5) / kSweeps);
    return static_cast<float>(2.0 / (1.0 + kSmoothedPart + (1.0 - kSmoothedPart) * node));
}

Aggregation::Aggregation(const SymmetricMatrix& A, int aggregate_rows)
    : scale(1.0 / A.diagonal(0)), fine(SparseRows::of(A)), inverse_sums(A.size()) {
    SparseRows smoother = fine;  // I - omega D^-1 A
    for (int i = 0; i < fine.rows(); ++i) {
        double sum = 0.0;
        for (const auto [j, value] : fine.row(i)) sum += std::abs(value);
        inverse_sums[i] = 1.0 / (scale * sum);
        for (int k = fine.starts[i]; k < fine.starts[i + 1]; ++k) {
            auto& [j, value] = smoother.entries[k];
            value = (i == j ? 1.0 : 0.0) - kOmega * value / sum;
        }
    }
    prolongation = smoother * Aggregator(fine, aggregate_rows).tentative_prolongation();
    restriction = prolongation.transposed();
    coarse = (restriction * (fine * prolongation)).lower_triangle();
    for (double& value : coarse.values) value *= scale;
}

}  // namespace choron
