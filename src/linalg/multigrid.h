#pragma once

#include <limits>
#include <memory>

#include "linalg/aggregation.h"
#include "linalg/updatable_factor.h"
#include "math/float4.h"

namespace choron {

/// One cycle over an `Aggregation`, in place of A^-1: smoothing sweeps on either side of an exact
/// solve with P^T A P, which has a row for some thirty of A's.
///
/// It is no exact solve, but it is fixed, symmetric and positive definite, which is all that L-BFGS
/// needs. Its cost grows with A's entries, where in 4D a factor's grows with their 3/2 power.
class Multigrid final : public LinearSolver {
public:
    /// Whether a cycle would cost so much less than a factor's solve as to make up for being
    /// inexact. That is counted from A's pattern alone, so runs repeat.
    static bool suits(const SymmetricMatrix& A);

    /// A solve whose work b . x is more than `negligible_work` is refined by further cycles.
    explicit Multigrid(const SymmetricMatrix& A,
                       double negligible_work = std::numeric_limits<double>::infinity());

    void solve(Points& b, std::span<const int> columns) override;
    bool is_exact() const override { return false; }

private:
    using Floats = std::vector<Float4>;

    /// `SparseRows` in floats, for four coordinates at once. Four rows make a slice, and are padded
    /// to one length, so that their sums do not wait for each other (sliced ELLPACK).
    struct Operator {
        struct Entry {
            Float4 values;
            std::array<std::uint32_t, 4> columns;
        };

        explicit Operator(const SparseRows& matrix);

        /// Calls `use(i, row i of this times x)` for each row, on any threads.
        template <class Use>
        void apply(const Floats& x, const Use& use) const;

        int rows;
        std::vector<int> starts{0};  ///< of the slices
        std::vector<Entry> entries;
    };

    Multigrid(Aggregation levels, double negligible_work);

    /// Sets x to about A^-1 b, and returns their work.
    double cycle();

    /// Adds weight G^T G times these to x.
    void smooth(const Floats& residuals, float weight);
    void add_product(const Operator& matrix, const Floats& vector);

    /// b - A x.
    const Floats& residuals();

    double scale_;
    double negligible_work_;
    int sweeps_;
    Operator A_;
    Operator smoother_;
    Operator smoother_transposed_;
    Operator prolongation_;
    Operator restriction_;
    std::unique_ptr<UpdatableFactor> coarse_;
    std::vector<int> coarse_rows_;
    Floats b_, x_, residuals_, work_, coarse_x_;
    Points coarse_b_;
};

}  // namespace choron
