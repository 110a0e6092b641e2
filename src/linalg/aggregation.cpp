#include "linalg/aggregation.h"
#include "linalg/approximate_inverse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace choron {
namespace {

/// An entry is strong if it is this part of the largest in both its row and its column.
constexpr double kStrength = 0.1;

/// One sweep damps the spectrum from this part of its top upwards, and n sweeps from an nth of it.
constexpr double kSmoothedPart = 0.56;

/// Of the two Jacobi steps that smooth the aggregates: 1 / sin^2(k pi / 5), which give them the
/// least energy (Brezina, Vanek and Vassilevski 2012).
constexpr std::array kSmoothingOmegas{2.894, 1.106};

/// P then drops the weights that are less than this part of the largest in their row.
constexpr double kLeastWeight = 0.04;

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

/// I - omega D^-1 A, where D has the sums of the rows' magnitudes, which bound A from above.
SparseRows jacobi_step(SparseRows A, double omega) {
    for (int i = 0; i < A.rows(); ++i) {
        double sum = 0.0;
        for (const auto [j, value] : A.row(i)) sum += std::abs(value);
        for (int k = A.starts[i]; k < A.starts[i + 1]; ++k) {
            auto& [j, value] = A.entries[k];
            value = (i == j ? 1.0 : 0.0) - omega * value / sum;
        }
    }
    return A;
}

/// Leaves out small weights, and keeps each row's sum.
SparseRows truncated(const SparseRows& P) {
    SparseRows kept{P.columns};
    for (int i = 0; i < P.rows(); ++i) {
        const double largest = std::ranges::max(P.row(i), {}, &SparseRows::Entry::value).value;
        const auto is_small = [&](double value) {
            return std::abs(value) < kLeastWeight * largest;
        };
        double all = 0.0;
        double large = 0.0;
        for (const auto [j, value] : P.row(i)) {
            all += value;
            if (!is_small(value)) large += value;
        }
        for (const auto [j, value] : P.row(i)) {
            if (!is_small(value)) kept.entries.push_back({j, value * all / large});
        }
        kept.end_row();
    }
    return kept;
}

}  // namespace

float Aggregation::smoothing_weight(int sweep, int sweeps) {
    const double node = std::cos(std::numbers::pi * (sweep + 0.5) / sweeps);
    const double least = kSmoothedPart / sweeps;
    return static_cast<float>(2.0 / (1.0 + least + (1.0 - least) * node));
}

Aggregation::Aggregation(const SymmetricMatrix& A, int aggregate_rows)
    : scale(1.0 / A.diagonal(0)), fine(SparseRows::of(A)) {
    fine *= scale;
    smoother = approximate_inverse_factor(fine);
    prolongation = Aggregator(fine, aggregate_rows).tentative_prolongation();
    for (const double omega : kSmoothingOmegas)
        prolongation = jacobi_step(fine, omega) * prolongation;
    prolongation = truncated(prolongation);
    restriction = prolongation.transposed();
    coarse = (restriction * (fine * prolongation)).lower_triangle();
}

}  // namespace choron
