#pragma once

#include <memory>
#include <span>
#include <vector>

#include "linalg/border.h"
#include "linalg/difference.h"
#include "linalg/factor_change.h"

namespace choron {

/// A packed factor and its border, for one ordering. It can follow its matrix through changes.
class UpdatableFactor final : public LinearSolver {
public:
    using Matrix = std::shared_ptr<const SymmetricMatrix>;

    explicit UpdatableFactor(Matrix A);

    void solve(Points& b, std::span<const int> columns) override;

    /// Becomes the factor of A, whose row i comes from row `origins[i]` of the present matrix, or
    /// from `kNoRow`. Any origins give the right factor, but only the true ones give it quickly.
    /// If the answer is `kRefactor` or `kFallback`, it is for the caller to make another.
    FactorChange follow(Matrix A, std::span<const int> origins);

    const Matrix& matrix() const { return A_; }

    /// Costs are counted, never timed, so that runs repeat. Their unit is about a nanosecond.
    double refactor_cost() const;
    double solve_cost() const;
    double border_cost() const;  ///< the border's part of `solve_cost`

private:
    FactorChange extend(std::span<const int> parent_slots);
    FactorChange modify(std::vector<MatrixEntry> difference, std::span<const int> parent_slots);
    int place_rows(std::span<const int> parent_slots);
    double cost_of_new_rows(int rows) const;

    Matrix A_;
    double scale_;
    Cholesky cholesky_;
    PackedFactor base_;
    Border border_;
    std::vector<int> slot_of_row_;
    Eigen::Matrix4Xf slots_;
};

}  // namespace choron
