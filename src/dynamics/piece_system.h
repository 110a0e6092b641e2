#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bodies/settings.h"
#include "dynamics/elasticity/elasticity.h"
#include "dynamics/newton_system.h"
#include "dynamics/system_matrix.h"
#include "linalg/progressive_factor.h"

namespace choron {

/// What is worth keeping between a piece's steps: its masses, its packed elements, and the factor
/// of its `SystemMatrix`, with a row for each vertex that is not pinned.
class PieceSystem {
public:
    /// All that a system depends on.
    struct Inputs {
        Inputs(const Piece& piece, std::vector<Material> body_materials, const Settings& settings);
        bool operator==(const Inputs&) const = default;

        /// Whether the solver is one of those that check the others, in doubles.
        bool is_exact() const { return solver == Solver::kReference || solver == Solver::kNewton; }

        std::shared_ptr<const Solid> solid;
        PlasticStrains plastic;           ///< the matrix knows nothing of them
        std::vector<Material> materials;  ///< stiffened by their viscosity
        std::vector<int> pinned;
        double time_step;
        double stage_length;  ///< the h of the matrix
        double stiffening;    ///< see `Viscosity`
        Solver solver;
    };

    explicit PieceSystem(Inputs inputs);

    /// Follows a cut, a pin or any other change, keeping what it can. Only the projective solver
    /// updates its factor. If this throws, the system is of no more use.
    FactorChange change_to(Inputs inputs);

    /// Call it once a step, for `ProgressiveFactor::tick`.
    std::optional<FactorChange> tick();

    /// Whether it is, to the bit, what its inputs would make now. Updates round differently.
    bool is_fresh() const { return is_fresh_; }

    /// No other system has this number, nor this one once it has changed.
    std::uint64_t revision() const { return revision_; }

    const Inputs& inputs() const { return inputs_; }
    const Eigen::VectorXd& masses() const { return masses_; }
    double mass() const { return mass_; }

    /// Returns the stiffened energy of stretching and bending at x, and sets its gradient.
    double elastic_energy(const Points& x, Points& gradient);

    double stretch_bound(const Points& x) { return elasticity_->stretch_bound(x); }

    /// The size of the rounding errors in an element's strain.
    double precision() const { return elasticity_->precision(); }

    /// Whether it is so stiff and slender that floats would lose its strains.
    bool needs_doubles() const;

    /// The masses, with the pinned vertices made all but immovable. A rigid motion that is fitted
    /// with these is one that the pins allow.
    const Eigen::VectorXd& anchored_masses() const { return anchored_masses_; }

    /// Whether the pins allow no rigid motion at all.
    bool is_clamped() const { return is_clamped_; }

    /// The sum of the elements' weights: about twice the energy of a unit strain.
    double total_weight() const { return total_weight_; }

    /// How often an elastic wave crosses it in a step.
    double crossings() const;

    /// Whether it is a bar or a plate, which bends far more easily than its matrix says.
    bool is_slender() const;

    /// Whether an impact on it would be over within three steps, which stages cannot follow.
    bool is_quick() const;

    /// Whether it also answers a blow as a whole, and does not just bend.
    bool is_hard() const;

    /// Whether its pins or its viscosity leave it no vibration that stages could follow.
    bool cannot_ring() const;

    /// How far a point gives under a unit force while all vertices round it stay still.
    double local_compliance(EmbeddedView point) const;
    std::span<const double> vertex_compliances() const {
        return {inverse_diagonal_.data(), static_cast<std::size_t>(inverse_diagonal_.size())};
    }

    /// A, and the vertices that its rows stand for.
    SymmetricMatrix matrix() const { return matrix_.build(free_vertices_); }
    std::span<const int> free_vertices() const { return free_vertices_; }

    /// Replaces forces by the displacements A^-1 forces. Pinned vertices get none.
    void solve(Points& forces);

    /// It is made when it is first asked for.
    NewtonSystem& newton();

    /// The backward error of one solve, against a freshly assembled A.
    double residual();

private:
    void make_elasticity();
    void lump_masses();
    void update_masses(const Solid& old, std::span<const int> elements);
    void add_weight(const Solid& solid, int e, double sign);
    SymmetricMatrix assemble();
    void factor_afresh(SymmetricMatrix A);

    Inputs inputs_;
    std::uint64_t revision_ = 0;
    SystemMatrix matrix_;
    SymmetricMatrix bending_;
    Eigen::VectorXd masses_;
    double mass_ = 0.0;
    Eigen::VectorXd anchored_masses_;
    bool is_clamped_ = false;
    bool is_fresh_ = true;
    double total_weight_ = 0.0;
    std::vector<int> free_vertices_;
    Eigen::VectorXd inverse_diagonal_;
    std::unique_ptr<LinearSolver> factor_;  ///< null if every vertex is pinned
    std::unique_ptr<Elasticity> elasticity_;
    std::unique_ptr<NewtonSystem> newton_;
};

}  // namespace choron
