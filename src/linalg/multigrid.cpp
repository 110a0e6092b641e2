#include "linalg/multigrid.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"

namespace choron {
namespace {

constexpr int kAggregateRows = 40;

/// A grid's rows have nine entries. Skewed elements give more, and need a third sweep.
constexpr std::size_t kMostRegularEntries = 13;

/// The processor does not fetch a long matrix soon enough by itself.
constexpr std::size_t kEntriesAhead = 48;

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

Multigrid::Operator::Operator(const SparseRows& matrix) : rows(matrix.rows()) {
    for (int first = 0; first < rows; first += 4) {
        for (int lane = 0; lane < std::min(4, rows - first); ++lane) {
            for (std::size_t k = starts.back();
                 const auto [column, value] : matrix.row(first + lane)) {
                if (k == entries.size()) entries.emplace_back();
                entries[k].values[lane] = static_cast<float>(value);
                entries[k++].columns[lane] = column;
            }
        }
        starts.push_back(static_cast<int>(entries.size()));
    }
    entries.resize(entries.size() + kEntriesAhead);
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
                __builtin_prefetch(&entry + kEntriesAhead);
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
      sweeps_(levels.fine.entries.size() > kMostRegularEntries * levels.fine.rows() ? 3 : 2),
      A_(levels.fine),
      smoother_(levels.smoother),
      smoother_transposed_(levels.smoother.transposed()),
      prolongation_(levels.prolongation),
      restriction_(levels.restriction),
      coarse_rows_(indices(levels.coarse.size())),
      coarse_b_(4, levels.coarse.size()) {
    coarse_ = std::make_unique<UpdatableFactor>(
        std::make_shared<SymmetricMatrix>(std::move(levels.coarse)));
    for (Floats* own : {&b_, &x_, &residuals_, &work_}) own->resize(A_.rows);
    coarse_x_.resize(restriction_.rows);
}

const Multigrid::Floats& Multigrid::residuals() {
    A_.apply(x_, [b = b_.data(), to = residuals_.data()](std::ptrdiff_t i, Float4 product) {
        to[i] = b[i] - product;
    });
    return residuals_;
}

void Multigrid::smooth(const Floats& residuals, float weight) {
    smoother_.apply(residuals, [weight, to = work_.data()](std::ptrdiff_t i, Float4 product) {
        to[i] = weight * product;
    });
    add_product(smoother_transposed_, work_);
}

void Multigrid::add_product(const Operator& matrix, const Floats& vector) {
    matrix.apply(vector, [x = x_.data()](std::ptrdiff_t i, Float4 change) { x[i] += change; });
}

double Multigrid::cycle() {
    for_each_point(A_.rows, [x = x_.data()](std::ptrdiff_t i) { x[i] = Float4{}; });
    for (int i = 0; i < sweeps_; ++i)
        smooth(i == 0 ? b_ : residuals(), Aggregation::smoothing_weight(i, sweeps_));

    restriction_.apply(residuals(),
                       [&](std::ptrdiff_t i, Float4 sum) { coarse_b_.col(i) = to_doubles(sum); });
    coarse_->solve(coarse_b_, coarse_rows_);
    for (int i = 0; i < restriction_.rows; ++i) coarse_x_[i] = to_floats(coarse_b_.col(i));
    add_product(prolongation_, coarse_x_);

    for (int i = sweeps_; i-- > 0;) smooth(residuals(), Aggregation::smoothing_weight(i, sweeps_));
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
