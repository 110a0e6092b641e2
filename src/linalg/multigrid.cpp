#include "linalg/multigrid.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"

namespace choron {
namespace {

constexpr std::size_t kAggregateRows = 40;
constexpr std::size_t kLeastAggregateRows = 10;

/// An entry is strong if it is this part of the largest in both its row and its column.
constexpr double kStrength = 0.1;

/// The sweeps damp the spectrum from this part of its top upwards.
constexpr int kSweeps = 4;
constexpr double kSmoothedPart = 1.0 / 12.0;

/// A factor has about 0.4 entries for each row and each row of its largest separator, and a solve
/// reads them twice. A cycle reads A's as often as this, counting each scattered one as 2.5.
constexpr double kFactorReads = 0.8;
constexpr double kCycleReads = 12.0;
constexpr double kPriceOfInexactness = 4.0;
constexpr int kLeastMultigridRows = 4000;

float chebyshev_weight(int sweep) {
    const double node = std::cos(std::numbers::pi * (sweep + 0.5) / kSweeps);
    return static_cast<float>(2.0 / (1.0 + kSmoothedPart + (1.0 - kSmoothedPart) * node));
}

/// The most rows at one distance from the first. They separate the rest.
std::size_t widest_front(const SparseRows& A) {
    std::vector<bool> is_reached(A.rows());
    is_reached[0] = true;
    std::size_t widest = 0;
    for (std::vector<int> front{0}; !front.empty();) {
        widest = std::max(widest, front.size());
        for (const int i : std::exchange(front, {})) {
            for (const auto [j, value] : A.row(i)) {
                if (!is_reached[j]) front.push_back(j);
                is_reached[j] = true;
            }
        }
    }
    return widest;
}

/// Grows aggregates breadth first. One that stays small joins its strongest neighbour.
class Aggregator {
public:
    explicit Aggregator(const SparseRows& A)
        : A_(A), largest_(A.rows()), aggregate_of_(A.rows(), kNoRow) {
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
                if (aggregate_of_[j] == kNoRow && is_strong && members.size() < kAggregateRows) {
                    aggregate_of_[j] = count_;
                    members.push_back(j);
                } else if (aggregate_of_[j] != kNoRow && aggregate_of_[j] != count_) {
                    neighbour = std::max(neighbour, {-value, aggregate_of_[j]});
                }
            }
        }
        const bool joins = members.size() < kLeastAggregateRows && neighbour.first > 0.0;
        for (const int i : members) aggregate_of_[i] = joins ? neighbour.second : count_;
        count_ += joins ? 0 : 1;
    }

    const SparseRows& A_;
    std::vector<double> largest_;  ///< pull in each row
    std::vector<int> aggregate_of_;
    int count_ = 0;
};

}  // namespace

bool Multigrid::suits(const SymmetricMatrix& A) {
    if (A.size() < kLeastMultigridRows) return false;
    const SparseRows full = SparseRows::of(A);
    return kFactorReads * A.size() * static_cast<double>(widest_front(full)) >
           kPriceOfInexactness * kCycleReads * static_cast<double>(full.entries.size());
}

Multigrid::Operator::Operator(const SparseRows& matrix, double scale) : starts(matrix.starts) {
    entries.reserve(matrix.entries.size());
    for (const auto [column, value] : matrix.entries)
        entries.push_back({column, static_cast<float>(scale * value)});
}

template <class Use>
void Multigrid::Operator::apply(const Eigen::Matrix4Xf& x, const Use& use) const {
    const auto rows = std::ssize(starts) - 1;
    const std::ptrdiff_t rows_at_once =
        std::max<std::ptrdiff_t>(1, 20'000 * rows / std::ssize(entries));
    for_each_range(rows, rows_at_once, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        const auto* const points = reinterpret_cast<const Eigen::Vector4f*>(x.data());
        const Entry* entry = entries.data() + starts[first];
        for (std::ptrdiff_t i = first; i < end; ++i) {
            Eigen::Vector4f sum = Eigen::Vector4f::Zero();
            for (const Entry* const last = entries.data() + starts[i + 1]; entry != last; ++entry)
                sum += entry->value * points[entry->column];
            use(i, sum);
        }
    });
}

Multigrid::Multigrid(const SymmetricMatrix& A)
    : scale_(1.0 / A.diagonal(0)), inverse_sums_(A.size()) {
    const SparseRows full = SparseRows::of(A);
    SparseRows smoother = full;  // I - 4/3 D^-1 A
    for (int i = 0; i < full.rows(); ++i) {
        double sum = 0.0;
        for (const auto [j, value] : full.row(i)) sum += std::abs(value);
        inverse_sums_[i] = static_cast<float>(1.0 / (scale_ * sum));
        for (int k = full.starts[i]; k < full.starts[i + 1]; ++k) {
            auto& [j, value] = smoother.entries[k];
            value = (i == j ? 1.0 : 0.0) - 4.0 / 3.0 * value / sum;
        }
    }
    const SparseRows P = smoother * Aggregator(full).tentative_prolongation();
    const SparseRows R = P.transposed();
    SymmetricMatrix coarse = (R * (full * P)).lower_triangle();
    for (double& value : coarse.values) value *= scale_;
    coarse_ =
        std::make_unique<UpdatableFactor>(std::make_shared<SymmetricMatrix>(std::move(coarse)));
    coarse_rows_ = indices(P.columns);

    A_ = {full, scale_};
    prolongation_ = {P, 1.0};
    restriction_ = {R, 1.0};
    for (Eigen::Matrix4Xf* own : {&b_, &x_, &work_}) own->resize(4, A.size());
    coarse_b_.resize(4, P.columns);
}

void Multigrid::sweep(float weight) {
    A_.apply(x_, [&](std::ptrdiff_t i, const Eigen::Vector4f& product) {
        work_.col(i) = x_.col(i) + weight * inverse_sums_[i] * (b_.col(i) - product);
    });
    x_.swap(work_);
}

void Multigrid::solve(Points& b, std::span<const int> columns) {
    const float first_weight = chebyshev_weight(0);
    for_each_range(x_.cols(), kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) {
            b_.col(i) = (scale_ * b.col(columns[i])).cast<float>();
            x_.col(i) = first_weight * inverse_sums_[i] * b_.col(i);
        }
    });
    for (int i = 1; i < kSweeps; ++i) sweep(chebyshev_weight(i));

    A_.apply(x_, [&](std::ptrdiff_t i, const Eigen::Vector4f& product) {
        work_.col(i) = b_.col(i) - product;
    });
    restriction_.apply(work_, [&](std::ptrdiff_t i, const Eigen::Vector4f& sum) {
        coarse_b_.col(i) = sum.cast<double>();
    });
    coarse_->solve(coarse_b_, coarse_rows_);
    coarse_x_ = coarse_b_.cast<float>();
    prolongation_.apply(
        coarse_x_, [&](std::ptrdiff_t i, const Eigen::Vector4f& change) { x_.col(i) += change; });

    for (int i = kSweeps; i-- > 0;) sweep(chebyshev_weight(i));
    for_each_range(x_.cols(), kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) b.col(columns[i]) = x_.col(i).cast<double>();
    });
}

}  // namespace choron
