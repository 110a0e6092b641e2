#pragma once

#include <array>
#include <span>
#include <vector>

#include "bodies/joint_rows.h"
#include "dynamics/rigid_step.h"

namespace choron {

/// A joint during one step: it makes the constraints of each substep, and sums their impulses.
class JointStep {
public:
    struct Side {
        const Piece* piece = nullptr;  ///< null for the world
        SolverBody* body = nullptr;    ///< null for that, and for a static piece
    };

    /// One side at least has a body.
    JointStep(Joint& joint, std::array<Side, 2> sides, double step_length);

    Joint& joint() const { return joint_; }
    const Side& side(int i) const { return sides_[i]; }

    /// For a substep that begins so long after the step did. They refer to this object.
    std::vector<Constraint> make_constraints(double time_step, double elapsed);

    /// For implicit Euler: follows the curvature, and makes a strand pull along where it is bound.
    void relinearise(std::span<Constraint> constraints);

    /// Adds what its load does to a rigid side.
    void add_sway(int side, RigidStep::Sway& sway) const;

    /// Makes its constraints' errors exact for where the bodies are now bound. Returns the largest
    /// change, in slops.
    double follow_curvature(std::span<Constraint> constraints) const;

    /// The angle through which a strand that is not slack would turn in the substep.
    double swing() const;

    /// The force that an impact has just put on it, as a mean over the step.
    Vec4 force_of_blow(std::span<const Constraint> constraints) const;
    void bear_blow(std::span<const Constraint> constraints) {
        force_ += force_of_blow(constraints);
    }

    /// Its constraints' forces have acted for this time, and are the next warm start.
    void bear(std::span<const Constraint> constraints, double time);

    /// Writes the step's force and travel to the joint. Call it once the bodies have moved.
    void finish();

private:
    double closing_share() const;
    JointFrame start_frame(int side, double elapsed) const;
    JointFrame end_frame(int side) const;
    Constraint constraint_of(const JointRow& row, std::array<EmbeddedPoint, 2>& points) const;
    double implicitness(const Constraint& spring) const;
    void make_spring(Constraint& constraint, double theta) const;

    Joint& joint_;
    std::array<Side, 2> sides_;
    double step_length_;
    int first_;  ///< the side of its constraints' first anchors, which must have a body
    double sign_;
    int follower_;
    Vec4 force_ = Vec4::Zero();

    double time_step_ = 0.0;
    double elapsed_ = 0.0;
    JointFrames frames_;
    std::vector<JointRow> rows_;
    std::vector<std::array<EmbeddedPoint, 2>> points_;  ///< of the rows, on soft sides
};

}  // namespace choron
