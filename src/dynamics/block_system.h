#pragma once

#include <vector>

#include "bodies/rigid_motion.h"

namespace choron {

/// A rigid motion, or a load, for each body.
using Motions = Eigen::Matrix<double, 10, Eigen::Dynamic>;

/// A positive definite matrix with a 10 x 10 block for each body, and one for each pair that is
/// joined. It is solved by conjugate gradients. The preconditioner keeps the couplings of a maximum
/// spanning tree (Vaidya), which factors with no fill. So a stack or a chain is solved directly,
/// whatever its masses, and a heap's load paths nearly so.
class BlockSystem {
public:
    struct Coupling {
        int row;
        int column;
        double strength;
        Mat10 block;
    };

    /// Call it once the blocks are set.
    void factor();

    /// The preconditioner's answer.
    Motions approximate(const Motions& load) const;

    /// It stops after so many iterations, or once the error is a small share of what it was.
    Motions solve(Motions load, int most_iterations) const;

    std::vector<Mat10> diagonal;
    std::vector<Coupling> couplings;

private:
    /// With L the Cholesky factor of a body's pivot block, and C its coupling to its parent.
    struct Node {
        int body;
        int parent;  ///< or -1
        int coupling;
        Mat10 inverse;    ///< L^-1
        Mat10 to_parent;  ///< L^-1 C
    };

    void find_tree();

    std::vector<Node> nodes_;    ///< parents first
    std::vector<int> off_tree_;  ///< the couplings that the preconditioner lacks
};

}  // namespace choron
