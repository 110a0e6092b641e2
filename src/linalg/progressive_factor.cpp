#include "linalg/progressive_factor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/background.h"
#include "base/indices.h"

namespace choron {
namespace {

constexpr double kSolvesPerTick = 10.0;

/// Reordering starts once the border is this part of every solve, and has wasted this part of what
/// reordering costs.
constexpr double kHarmlessBorder = 0.2;
constexpr double kPatience = 0.02;

/// A step takes at least this many times as long as its solves, so other work has that long.
constexpr double kStepOverSolves = 3.0;

}  // namespace

ProgressiveFactor::ProgressiveFactor(SymmetricMatrix A)
    : factor_(std::make_unique<UpdatableFactor>(std::make_shared<SymmetricMatrix>(std::move(A)))) {}

FactorChange ProgressiveFactor::change_to(SymmetricMatrix A, std::span<const int> origins) {
    const auto matrix = std::make_shared<SymmetricMatrix>(std::move(A));
    const FactorChange change = factor_->follow(matrix, origins);
    if (!change.is_update()) {
        reordering_.reset();
        factor_.reset();
        factor_ = std::make_unique<UpdatableFactor>(matrix);
        wasted_ = 0.0;
    } else if (reordering_) {
        std::vector<int> composed(origins.begin(), origins.end());
        for (int& row : composed) row = row == kNoRow ? kNoRow : reordering_->origins[row];
        reordering_->origins = std::move(composed);
    }
    return change;
}

std::optional<FactorChange> ProgressiveFactor::tick() {
    const UpdatableFactor::Matrix A = factor_->matrix();
    if (!reordering_) {
        if (factor_->border_cost() <= kHarmlessBorder * factor_->solve_cost()) return std::nullopt;
        wasted_ += kSolvesPerTick * factor_->border_cost();
        if (wasted_ <= kPatience * factor_->refactor_cost()) return std::nullopt;
        const double step_cost = kStepOverSolves * kSolvesPerTick * factor_->solve_cost();
        reordering_ = {
            run_in_background([A] { return std::make_unique<UpdatableFactor>(A); }),
            indices(A->size()),
            static_cast<int>(std::clamp(factor_->refactor_cost() / step_cost, 2.0, 30.0))};
        return std::nullopt;
    }
    if (--reordering_->ticks_left > 0) return std::nullopt;

    Reordering finished = std::move(*reordering_);
    reordering_.reset();
    wasted_ = 0.0;
    std::unique_ptr<UpdatableFactor> fresh = finished.factor.get();
    const FactorChange catching_up = fresh->follow(A, finished.origins);
    if (!catching_up.is_update()) return std::nullopt;
    factor_ = std::move(fresh);
    return FactorChange{FactorChange::Method::kBackground, catching_up.rank};
}

}  // namespace choron
