#pragma once

#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "linalg/updatable_factor.h"

namespace choron {

/// The factor of a matrix that keeps changing, and may grow without limit. Each change is followed
/// by an update or by factoring afresh, whichever costs less. When updates have slowed the solves,
/// another thread orders and factors the matrix again.
class ProgressiveFactor final : public LinearSolver {
public:
    /// Throws if A is not positive definite.
    explicit ProgressiveFactor(SymmetricMatrix A);

    void solve(Points& b, std::span<const int> columns) override { factor_->solve(b, columns); }

    /// Row i of A comes from row `origins[i]` of the last matrix, or from `kNoRow`. Rows with one
    /// origin are the twins of a split vertex. If this throws, the factor is of no more use.
    FactorChange change_to(SymmetricMatrix A, std::span<const int> origins);

    /// Call it once a step. It starts background work, and adopts it after a number of calls that
    /// was fixed at the start, waiting if it must. So the clock decides nothing.
    std::optional<FactorChange> tick();

private:
    struct Reordering {
        std::future<std::unique_ptr<UpdatableFactor>> factor;
        std::vector<int> origins;  ///< of today's rows, in the matrix that it was given
        int ticks_left;
    };

    std::unique_ptr<UpdatableFactor> factor_;
    std::optional<Reordering> reordering_;
    double wasted_ = 0.0;  ///< what the border has cost in solves so far
};

}  // namespace choron
