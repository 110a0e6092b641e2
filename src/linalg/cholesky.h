#pragma once

#include <memory>
#include <span>
#include <vector>

#include "linalg/sparse.h"

namespace choron {

/// CHOLMOD's factor P A P^T = L L^T, in double precision.
class Cholesky final : public LinearSolver {
public:
    /// Orders with METIS and factors. Throws if A is not positive definite or memory runs out.
    explicit Cholesky(const SymmetricMatrix& A);
    ~Cholesky() override;

    void solve(Points& b, std::span<const int> columns) override;

    /// Consecutive columns of L that have the same rows, stored as one dense block.
    struct Supernode {
        std::span<const int> rows;  ///< ascending, and starting with its own columns
        Eigen::Map<const Eigen::MatrixXd> block;
    };

    /// In postorder: each comes straight after all that lie below it in the elimination tree.
    std::vector<Supernode> supernodes() const;

    /// For each row of L, the row of A that it stands for.
    std::span<const int> permutation() const;

private:
    struct Cholmod;
    std::unique_ptr<Cholmod> cholmod_;
};

}  // namespace choron
