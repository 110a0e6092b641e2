#pragma once

#include <memory>
#include <vector>

#include "linalg/sparse.h"
#include "physics/body.h"
#include "physics/elasticity/elasticity.h"
#include "physics/settings.h"

namespace choron {

/// What is worth keeping between a piece's steps: its masses, its packed elements, and the factor
/// of the Projective Dynamics matrix
///
///     A = M / h^2 + sum over elements of 2 mu V G^T G,
///
/// which has a row for each vertex that is not pinned, and serves all four coordinates.
class PieceSystem {
public:
    /// All that a system depends on.
    struct Inputs {
        Inputs(const Piece& piece, std::vector<Material> body_materials, const Settings& settings);
        bool operator==(const Inputs&) const = default;

        std::shared_ptr<const Solid> solid;
        std::vector<Material> materials;
        std::vector<int> pinned;
        double time_step;
        Solver solver;
    };

    explicit PieceSystem(Inputs inputs);

    const Inputs& inputs() const { return inputs_; }
    const Eigen::VectorXd& masses() const { return masses_; }
    Elasticity& elasticity() { return *elasticity_; }

    /// The masses, with the pinned vertices made all but immovable. A rigid motion that is fitted
    /// with these is one that the pins allow.
    const Eigen::VectorXd& anchored_masses() const { return anchored_masses_; }

    /// Whether the pins allow no rigid motion at all.
    bool is_clamped() const { return is_clamped_; }

    /// The sum of 2 mu V: twice the energy of a unit strain.
    double total_weight() const { return total_weight_; }

    /// How far a point gives under a unit force while all vertices round it stay still.
    double local_compliance(const Blend& point) const;

    /// Replaces forces by the displacements A^-1 forces. Pinned vertices get none.
    void solve(Points& forces);

    /// The backward error of one solve, against a freshly assembled A.
    double residual();

private:
    SymmetricMatrix assemble() const;

    Inputs inputs_;
    Eigen::VectorXd masses_;
    Eigen::VectorXd anchored_masses_;
    bool is_clamped_ = false;
    double total_weight_ = 0.0;
    std::vector<int> free_vertices_;
    Eigen::VectorXd inverse_diagonal_;
    std::unique_ptr<LinearSolver> factor_;  ///< null if every vertex is pinned
    std::unique_ptr<Elasticity> elasticity_;
};

}  // namespace choron
