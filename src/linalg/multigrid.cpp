#include "linalg/multigrid.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"

namespace choron {
namespace {

constexpr int kAggregateRows = 40;

/// A factor has about 0.4 entries for each row and each row of its largest separator, and a solve
/// reads them twice. A cycle reads A's as often as this, counting each scattered one as 2.5. It must
/// also make up for being inexact, and for being made afresh after a cut.
constexpr double kFactorReads = 0.8;
constexpr double kCycleReads = 12.0;
constexpr double kPriceOfInexactness = 5.0;
constexpr int kLeastMultigridRows = 4000;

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

Multigrid::Multigrid(const SymmetricMatrix& A) : Multigrid(Aggregation(A, kAggregateRows)) {}

Multigrid::Multigrid(Aggregation levels)
    : scale_(levels.scale),
      A_(levels.fine, scale_),
      prolongation_(levels.prolongation, 1.0),
      restriction_(levels.restriction, 1.0),
      inverse_sums_(levels.inverse_sums.cast<float>()),
      coarse_rows_(indices(levels.coarse.size())),
      coarse_b_(4, levels.coarse.size()) {
    coarse_ = std::make_unique<UpdatableFactor>(std::make_shared<SymmetricMatrix>(std::move(levels.coarse)));
    for (Eigen::Matrix4Xf* own : {&b_, &x_, &work_}) own->resize(4, levels.fine.rows());
}

void Multigrid::sweep(float weight) {
    A_.apply(x_, [&](std::ptrdiff_t i, const Eigen::Vector4f& product) {
        work_.col(i) = x_.col(i) + weight * inverse_sums_[i] * (b_.col(i) - product);
    });
    x_.swap(work_);
}

void Multigrid::solve(Points& b, std::span<const int> columns) {
    const float first_weight = Aggregation::chebyshev_weight(0);
    for_each_range(x_.cols(), kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) {
            b_.col(i) = (scale_ * b.col(columns[i])).cast<float>();
            x_.col(i) = first_weight * inverse_sums_[i] * b_.col(i);
        }
    });
    for (int i = 1; i < Aggregation::kSweeps; ++i) sweep(Aggregation::chebyshev_weight(i));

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

    for (int i = Aggregation::kSweeps; i-- > 0;) sweep(Aggregation::chebyshev_weight(i));
    for_each_range(x_.cols(), kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) b.col(columns[i]) = x_.col(i).cast<double>();
    });
}

}  // namespace choron
