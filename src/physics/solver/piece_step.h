#pragma once

#include <vector>

#include "physics/contact/floor.h"
#include "physics/contact/link.h"
#include "physics/grab.h"
#include "physics/solver/lbfgs.h"
#include "physics/solver/piece_system.h"

namespace choron {

/// One implicit Euler step of one piece. It minimises the objective
///
///     |x - y|_M^2 / (2 h^2) + elastic energy(x),    y = x0 + h v0 + h^2 g,
///
/// under its contacts and grabs. `World::step` calls the stages in the order given here.
///
/// Projective Dynamics takes rotation to be as stiff as any deformation, so in a few iterations
/// a stiff body would turn as if in syrup. Each iteration therefore moves the piece twice: it
/// deforms by a quasi-Newton step, and then moves rigidly, which needs no look at the elements.
class PieceStep {
public:
    PieceStep(Piece& piece, const std::vector<Pin>& pins, std::vector<Grab*> grabs,
              PieceSystem& system, const Settings& settings);

    /// Makes the first guess: the piece coasts and falls. Links start with their last forces.
    void predict();

    /// Finds how the piece should deform under the forces that its links have now.
    void aim();

    /// Links the points that this would bring to an obstacle.
    void find_contacts();

    /// Corrects the links' forces and takes the move, unless that would raise the objective.
    void advance();

    /// Writes the new positions and velocities to the piece, or rolls it back if they diverged.
    void finish();

    bool diverged() const { return diverged_; }
    const Points& positions() const { return x_; }

    /// The objective's first term.
    double inertial_energy(const Points& x) const;

private:
    Vec4 inertial_force(const Points& x, Eigen::Index vertex) const;
    double inertial_compliance() const;
    Points deformation_under(Points forces);
    void balance(Points& forces) const;
    RigidResponse rigid_response(const Points& x) const;

    void add_links(std::vector<Link> links);
    Link grab_link(const Grab& grab);
    Points correct_link_forces();
    bool try_move();
    void retreat();
    void move_rigidly();
    void hold_pinned(Points& x) const;
    Points final_velocities() const;

    Piece& piece_;
    const std::vector<Pin>& pins_;
    std::vector<Grab*> grabs_;
    PieceSystem& system_;
    const Settings& settings_;
    double inverse_h2_;

    Points y_;
    Points pinned_targets_;
    Points x_;
    double elastic_energy_ = 0.0;
    Points elastic_gradient_;

    FloorContact floor_;
    std::vector<Link> links_;  ///< the grabs' come first
    double softness_ = 2.0;    ///< how much more the links' points give than their `dimple`s say

    Lbfgs lbfgs_;
    Points unbalanced_;   ///< the forces that ask for deformation
    Points move_;         ///< the deformation that they ask for
    double trust_ = 1.0;  ///< the part of a solve with the matrix that is believed
    bool diverged_ = false;
};

}  // namespace choron
