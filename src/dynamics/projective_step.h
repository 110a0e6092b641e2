#pragma once

#include "dynamics/lbfgs.h"
#include "dynamics/soft_step.h"

namespace choron {

/// Projective Dynamics, as a quasi-Newton method with a fixed number of iterations.
///
/// Its matrix takes rotation to be as stiff as any deformation, so in a few iterations a stiff body
/// would turn as if in syrup. Each iteration therefore moves the piece twice: it deforms by a
/// quasi-Newton step, and then moves rigidly, which needs no look at the elements.
class ProjectiveStep : public SoftStep {
public:
    using SoftStep::SoftStep;

    void begin(TimeStage stage) override;
    bool wants(int iteration) const override;
    void find_direction() override;
    bool advance_alone() override;
    bool take_move(double part) override;

protected:
    /// Replaces forces by the displacements that they should cause.
    virtual void solve(Points& forces) { system_.solve(forces); }

    /// In a stiff, slender piece each step would leave some of a bend undone, and coasting would
    /// carry that error on as a false sway.
    bool sways_falsely() const;

    Lbfgs lbfgs_;

private:
    double deform_under(Points forces) override;
    Points deformation_under(const Points& forces);
    void learn_from_coasting();
    bool try_move();
    void restart();

    Points further_forces_;  ///< the proposed ones, if there are any
    Points further_move_;
    Points unbalanced_;        ///< the forces that ask for deformation
    double step_scale_ = 1.0;  ///< the part of a solve with the matrix that is believed
};

}  // namespace choron
