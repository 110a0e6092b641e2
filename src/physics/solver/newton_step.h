#pragma once

#include <limits>

#include "physics/contact/spring.h"
#include "physics/solver/projective_step.h"

namespace choron {

/// Projected Newton with a line search, run until it converges: the ground truth, and the method of
/// Shi, Wu and Kim (2025). A grab is a spring. A contact is a stiff one whose rest length follows
/// its force, so that it ends up with no give at all (an augmented Lagrangian).
///
/// Such springs between pieces would join their matrices. So a piece that has contacts iterates as
/// a projective one does, but on its true Hessian, and until it converges.
class NewtonStep final : public ProjectiveStep {
public:
    using ProjectiveStep::ProjectiveStep;

    bool wants(int iteration) const override;
    void aim() override;
    void advance() override;
    bool gave_up() const override { return !has_converged_; }

private:
    void solve(Points& forces) override;
    bool take_move(double part) override;
    void move_rigidly() override;

    void aim_among_contacts();
    std::vector<Spring> springs();
    Points solve_with_grabs(const Points& forces);
    void follow_forces(const std::vector<Spring>& links);
    double search_line(const std::vector<Spring>& links);

    Points downhill_;  ///< minus the objective's gradient

    /// Nothing resists a change in how far a point slides, so Newton's method can overshoot where
    /// it should stick. After a failed move it is given this part of the stiffness that it has
    /// sideways.
    double caution_ = 1.0;

    /// What each link's friction is in proportion to. It follows the link's push, and does so less
    /// eagerly whenever the error fails to fall, or the two could chase each other for ever.
    std::vector<double> pushes_;
    double eagerness_ = 1.0;
    double last_error_ = std::numeric_limits<double>::infinity();

    int aims_among_contacts_ = 0;
    Points last_x_;  ///< before the last move among contacts, unless that failed

    bool is_stuck_ = false;
};

}  // namespace choron
