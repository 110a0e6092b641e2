#include "linalg/multigrid.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"

namespace choron {
namespace {

constexpr int kAggregateRows = 40;

/// Refinement ends when a correction's work is this part of the solve's.
constexpr double kRefinedWork = 0.002;
constexpr int kMostCycles = 5;

/// A factor has about 0.4 entries for each row and each row of its largest separator, and a solve
/// reads them twice. A cycle reads A's as often as this, counting each scattered one as 2.5. It
/// must also make up for being inexact, and for being made afresh after a cut.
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

Multigrid::Operator::Operator(const SparseRows& matrix, double scale) : rows(matrix.rows()) {
    for (int first = 0; first < rows; first += 4) {
        for (int lane = 0; lane < std::min(4, rows - first); ++lane) {
            for (std::size_t k = starts.back();
                 const auto [column, value] : matrix.row(first + lane)) {
                if (k == entries.size()) entries.emplace_back();
                entries[k].values[lane] = static_cast<float>(scale * value);
                entries[k++].columns[lane] = column;
            }
        }
        starts.push_back(static_cast<int>(entries.size()));
    }
    entries.shrink_to_fit();
}

template <class Use>
void Multigrid::Operator::apply(const Floats& x, const Use& use) const {
    constexpr std::ptrdiff_t kEntriesAtOnce = 4000;
    const auto slices = std::ssize(starts) - 1;
    const auto at_once = std::max<std::ptrdiff_t>(1, kEntriesAtOnce * slices / std::ssize(entries));
    for_each_range(slices, at_once, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        const Use own_use = use;  // whose captures then stay in registers
        const Float4* const points = x.data();
        const Entry* const all = entries.data();
        for (std::ptrdiff_t slice = first; slice < end; ++slice) {
            std::array<Float4, 4> sums{};
            for (const Entry& entry : std::span(all + starts[slice], all + starts[slice + 1])) {
                for (int lane = 0; lane < 4; ++lane)
                    sums[lane] += entry.values[lane] * points[entry.columns[lane]];
            }
            for (int lane = 0; lane < 4; ++lane) {
                if (4 * slice + lane < rows) own_use(4 * slice + lane, sums[lane]);
            }
        }
    });
}

Multigrid::Multigrid(const SymmetricMatrix& A, double negligible_work)
    : Multigrid(Aggregation(A, kAggregateRows), negligible_work) {}

Multigrid::Multigrid(Aggregation levels, double negligible_work)
    : scale_(levels.scale),
      negligible_work_(negligible_work),
      A_(levels.fine, scale_),
      prolongation_(levels.prolongation, 1.0),
      restriction_(levels.restriction, 1.0),
      inverse_sums_(levels.inverse_sums.cast<float>()),
      coarse_rows_(indices(levels.coarse.size())),
      coarse_b_(4, levels.coarse.size()) {
    coarse_ = std::make_unique<UpdatableFactor>(
        std::make_shared<SymmetricMatrix>(std::move(levels.coarse)));
    for (Floats* own : {&b_, &x_, &work_}) own->resize(A_.rows);
    coarse_x_.resize(restriction_.rows);
}

void Multigrid::sweep(float weight) {
    A_.apply(x_, [weight, b = b_.data(), x = x_.data(), next = work_.data(),
                  inverses = inverse_sums_.data()](std::ptrdiff_t i, Float4 product) {
        next[i] = x[i] + weight * inverses[i] * (b[i] - product);
    });
    x_.swap(work_);
}

double Multigrid::cycle() {
    const float first_weight = Aggregation::chebyshev_weight(0);
    for_each_point(A_.rows,
                   [&](std::ptrdiff_t i) { x_[i] = first_weight * inverse_sums_[i] * b_[i]; });
    for (int i = 1; i < Aggregation::kSweeps; ++i) sweep(Aggregation::chebyshev_weight(i));

    A_.apply(x_, [&](std::ptrdiff_t i, Float4 product) { work_[i] = b_[i] - product; });
    restriction_.apply(work_,
                       [&](std::ptrdiff_t i, Float4 sum) { coarse_b_.col(i) = to_doubles(sum); });
    coarse_->solve(coarse_b_, coarse_rows_);
    for (int i = 0; i < restriction_.rows; ++i) coarse_x_[i] = to_floats(coarse_b_.col(i));
    prolongation_.apply(coarse_x_, [&](std::ptrdiff_t i, Float4 change) { x_[i] += change; });

    for (int i = Aggregation::kSweeps; i-- > 0;) sweep(Aggregation::chebyshev_weight(i));
    return sum_over_points(A_.rows, [&](std::ptrdiff_t i) { return double{dot(b_[i], x_[i])}; }) /
           scale_;
}

void Multigrid::solve(Points& b, std::span<const int> columns) {
    for_each_point(A_.rows,
                   [&](std::ptrdiff_t i) { b_[i] = to_floats(scale_ * b.col(columns[i])); });
    const double work = cycle();
    for_each_point(A_.rows, [&](std::ptrdiff_t i) { b.col(columns[i]) = to_doubles(x_[i]); });
    const double enough = std::max(negligible_work_, kRefinedWork * work);
    double last_work = work;
    for (int cycles = 1; cycles < kMostCycles && last_work > enough; ++cycles) {
        A_.apply(x_, [&](std::ptrdiff_t i, Float4 product) { b_[i] -= product; });
        last_work = cycle();
        for_each_point(A_.rows, [&](std::ptrdiff_t i) { b.col(columns[i]) += to_doubles(x_[i]); });
    }
}

}  // namespace choron
