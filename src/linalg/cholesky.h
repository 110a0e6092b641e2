#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "linalg/sparse.h"

namespace choron {

/// CHOLMOD's factor P A P^T = L L^T, in double precision.
class Cholesky final : public LinearSolver {
public:
    /// Orders by nested dissection, and factors. Throws if A is not positive definite or memory
    /// runs out.
    explicit Cholesky(const SymmetricMatrix& A);

    /// Leaves the factoring to `refactor`.
    enum Laziness : std::uint8_t { kOrderOnly };
    Cholesky(const SymmetricMatrix& A, Laziness);
    ~Cholesky() override;

    /// Factors another matrix with the same entries stored. False if it is not positive definite.
    bool refactor(const SymmetricMatrix& A);

    void solve(Points& b, std::span<const int> columns) override;

    /// A^-1 b.
    Eigen::MatrixXd solved(Eigen::MatrixXd b);

    /// Consecutive columns of L that have the same rows.
    struct Supernode {
        std::vector<int> rows;  ///< ascending, and starting with its own columns
        int width;
    };

    /// In postorder: each comes straight after all that lie below it in the elimination tree.
    const std::vector<Supernode>& supernodes() const { return supernodes_; }

    /// A supernode's entries, as a dense block.
    Eigen::MatrixXd block(int supernode) const;

    /// For each row of L, the row of A that it stands for.
    std::span<const int> permutation() const;

    /// The multiplications and additions that factoring took.
    double flops() const;

    /// A change to the factored matrix, in L's numbering.
    struct Modification {
        std::vector<int> deleted;  ///< rows that become those of the identity
        std::vector<int> rows;     ///< ascending: those to which U U^T - D D^T is added
        Eigen::MatrixXd U;
        Eigen::MatrixXd D;

        int rank() const { return static_cast<int>(std::ssize(deleted) + U.cols() + D.cols()); }
    };

    /// Updates and downdates L (Davis and Hager 2001). Returns false, and leaves the factor of no
    /// use, if a pivot is lost or the supernodes would need more rows.
    bool modify(const Modification& change);

private:
    struct Cholmod;
    std::unique_ptr<Cholmod> cholmod_;
    std::vector<Supernode> supernodes_;
};

}  // namespace choron
