#pragma once

#include <limits>

#include "dynamics/penalty.h"
#include "dynamics/projective_step.h"

namespace choron {

/// Projected Newton with a line search, run until it converges: the ground truth, and the method of
/// Shi, Wu and Kim (2025). A grab is a spring. A contact is a stiff one whose rest length follows
/// its force, so that it ends up with no give at all (an augmented Lagrangian).
///
/// Such springs between pieces would join their matrices. So a piece that touches another, or
/// itself, iterates as a projective one does, but on its true Hessian, and until it converges.
class NewtonStep final : public ProjectiveStep {
public:
    using ProjectiveStep::ProjectiveStep;

    void begin(TimeStage stage) override;
    void join(std::vector<Constraint>* constraints) override;
    bool wants(int iteration) const override;
    void find_direction() override;
    bool advance_alone() override;
    bool take_move(double part) override;
    void move_rigidly() override;
    bool gave_up() const override { return !has_converged_; }

private:
    void solve(Points& forces) override;

    void find_direction_among_others();
    std::vector<Penalty> penalties();
    EmbeddedView point_of(std::size_t constraint) const {
        return (*own_constraints_)[constraint].anchors[0].point;
    }
    Points solve_with_grabs(const Points& forces);
    void update_multipliers(const std::vector<Penalty>& terms);
    double search_line(const std::vector<Penalty>& terms);

    Points downhill_;  ///< minus the objective's gradient

    /// After a failed move, sliding friction is given this share of the stiffness that it has
    /// sideways.
    double regularisation_ = 1.0;

    /// What each contact's friction limit is in proportion to. It follows the normal force, and
    /// does so more slowly whenever the error fails to fall, or the two could chase each other for
    /// ever.
    std::vector<double> normal_forces_;
    double relaxation_ = 1.0;
    double last_error_ = std::numeric_limits<double>::infinity();

    int iterations_among_others_ = 0;
    Points last_x_;  ///< before the last move among contacts, unless that failed

    bool has_converged_ = false;
    bool is_stuck_ = false;
};

}  // namespace choron
