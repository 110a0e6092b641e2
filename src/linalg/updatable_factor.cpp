#include "linalg/updatable_factor.h"

#include <algorithm>
#include <utility>

#include "linalg/float_points.h"

namespace choron {
namespace {

// The cost model: rough nanoseconds, from profiles of the benchmarks.
constexpr double kOrderingCost = 350.0;   ///< for each entry of A
constexpr double kFlopCost = 0.1;         ///< in CHOLMOD's supernodal factorisation
constexpr double kPackingCost = 15.0;     ///< for each entry of L
constexpr double kSweepCost = 0.15;       ///< for each entry of the base
constexpr double kBorderSweepCost = 0.2;  ///< for each entry of the border
constexpr double kUpdownCost = 0.3;       ///< for each entry of L, and each column of an update

/// A larger border than this many times the base would slow every solve too much.
constexpr double kLargestBorder = 3.0;

}  // namespace

UpdatableFactor::UpdatableFactor(Matrix A)
    : A_(std::move(A)),
      scale_(1.0 / std::ranges::max(A_->values)),
      cholesky_(*A_),
      base_(cholesky_, scale_),
      border_(A_->size(), base_.slot_count()),
      slot_of_row_(A_->size()) {
    int slot = 0;
    for (const int row : cholesky_.permutation()) slot_of_row_[row] = slot++;
}

void UpdatableFactor::solve(Points& b, std::span<const int> columns) {
    slots_.setZero(4, border_.end_slot());
    copy_to_slots(b, columns, scale_, slot_of_row_, slots_);
    border_.solve(base_, slots_);
    prefetch(slots_.leftCols(std::ssize(cholesky_.permutation())));
    copy_from_slots(slots_, slot_of_row_, columns, b);
}

double UpdatableFactor::refactor_cost() const {
    return kOrderingCost * static_cast<double>(A_->values.size()) + kFlopCost * cholesky_.flops() +
           kPackingCost * base_.entries();
}

double UpdatableFactor::solve_cost() const {
    return 2.0 * kSweepCost * base_.entries() + border_cost();
}

double UpdatableFactor::border_cost() const {
    return 2.0 * kBorderSweepCost * border_.entries();
}

// A new row fills in along a path to the root of the elimination tree: about half of all rows.
double UpdatableFactor::cost_of_new_rows(int rows) const {
    const double entries = 0.5 * rows * A_->size();
    if (entries + border_.entries() > kLargestBorder * base_.entries()) return refactor_cost();
    return rows / 8.0 * (solve_cost() + kBorderSweepCost * entries) + kPackingCost / 4.0 * entries;
}

FactorChange UpdatableFactor::follow(Matrix A, std::span<const int> origins) {
    std::vector<MatrixEntry> difference = merged_difference(*A, origins, *A_);
    A_ = std::move(A);
    std::vector<int> parent_slots(origins.size());
    std::ranges::transform(origins, parent_slots.begin(),
                           [&](int row) { return row == kNoRow ? kNoRow : slot_of_row_[row]; });
    return difference.empty() ? extend(parent_slots) : modify(std::move(difference), parent_slots);
}

// The first row to claim a slot gets it, and the others become offsets from it.
int UpdatableFactor::place_rows(std::span<const int> parent_slots) {
    const int rows_before = border_.rows();
    std::vector<bool> is_taken(border_.end_slot());
    slot_of_row_.clear();
    for (const int slot : parent_slots) {
        const bool is_free = slot != kNoRow && !is_taken[slot];
        if (is_free) is_taken[slot] = true;
        slot_of_row_.push_back(is_free ? slot : border_.add_row(slot));
    }
    return border_.rows() - rows_before;
}

FactorChange UpdatableFactor::extend(std::span<const int> parent_slots) {
    using enum FactorChange::Method;
    const int rows = place_rows(parent_slots);
    if (rows > 0 && cost_of_new_rows(rows) >= refactor_cost()) return {kRefactor, rows};
    return {border_.factor_new_rows(*A_, scale_, slot_of_row_, base_) ? kBorder : kFallback, rows};
}

// The base is the factor of the matrix with every twin merged back into its root. That is
// modified, and the border is made again below it.
FactorChange UpdatableFactor::modify(std::vector<MatrixEntry> difference,
                                     std::span<const int> parent_slots) {
    using enum FactorChange::Method;
    const int base_rows = static_cast<int>(cholesky_.permutation().size());
    std::vector<int> roots;
    std::vector<bool> lives_on(base_rows);
    for (const int slot : parent_slots) {
        roots.push_back(border_.root(slot));
        if (roots.back() != kNoRow) lives_on[roots.back()] = true;
    }
    std::vector<int> deleted;
    for (const int slot : slot_of_row_) {
        if (slot < base_rows && !lives_on[slot]) deleted.push_back(slot);
    }
    for (auto& [row, column, value] : difference) {
        const bool is_diagonal = row == column;
        row = border_.root(slot_of_row_[row]);
        column = border_.root(slot_of_row_[column]);
        if (row == column && !is_diagonal) value *= 2.0;
    }
    std::erase_if(difference, [&](const MatrixEntry& entry) {
        return std::min(entry.row, entry.column) == kNoRow || !lives_on[entry.row] ||
               !lives_on[entry.column];
    });

    border_ = Border(base_rows, base_.slot_count());
    const int rows = place_rows(roots);
    const int rank = static_cast<int>(deleted.size() + rows_of(difference).size());
    const double cost = (kUpdownCost * rank + kPackingCost) * base_.entries() +
                        kFlopCost * rank * rank * rank + cost_of_new_rows(rows);
    if (cost >= refactor_cost()) return {kRefactor, rank + rows};

    Cholesky::Modification change = as_low_rank(difference);
    change.deleted = std::move(deleted);
    if (!cholesky_.modify(change)) return {kFallback, change.rank() + rows};
    base_.refresh(cholesky_, change);
    const bool is_sound = border_.factor_new_rows(*A_, scale_, slot_of_row_, base_);
    return {is_sound ? kRankUpdate : kFallback, change.rank() + rows};
}

}  // namespace choron
