#pragma once

#include "physics/solver/lbfgs.h"
#include "physics/solver/piece_step.h"

namespace choron {

/// Projective Dynamics, as a quasi-Newton method with a fixed number of iterations.
///
/// Its matrix takes rotation to be as stiff as any deformation, so in a few iterations a stiff body
/// would turn as if in syrup. Each iteration therefore moves the piece twice: it deforms by a
/// quasi-Newton step, and then moves rigidly, which needs no look at the elements.
class ProjectiveStep : public PieceStep {
public:
    using PieceStep::PieceStep;

    bool wants(int iteration) const override { return iteration < settings_.iterations; }
    void aim() override;

protected:
    bool take_move(double part) override;

    /// Replaces forces by the displacements that they should cause.
    virtual void solve(Points& forces) { system_.solve(forces); }

    Lbfgs lbfgs_;

private:
    Model model() override;
    double feel(std::span<const PointForce> forces, double expected) override;

    Points deformation_under(Points forces);
    bool try_move();
    void retreat();

    double softness_ = 2.0;  ///< how much more the links' points give than their `dimple`s say
    Points aimed_;
    Points felt_forces_;  ///< further ones, if there are any
    Points felt_move_;
    Points unbalanced_;   ///< the forces that ask for deformation
    double trust_ = 1.0;  ///< the part of a solve with the matrix that is believed
};

}  // namespace choron
