#pragma once

#include "bodies/body.h"
#include "dynamics/constraint.h"
#include "dynamics/constraint_solver.h"

namespace choron {

/// A piece, soft or rigid, during one step: what its island's constraints need of it. It moves as a
/// whole, and a soft one also gives locally.
class SolverBody {
public:
    SolverBody(Body& body, Piece& piece) : body_(body), piece_(piece) {}
    SolverBody(const SolverBody&) = delete;
    SolverBody& operator=(const SolverBody&) = delete;
    virtual ~SolverBody() = default;

    /// The anchor at a place. A soft piece needs the point in terms of its vertices.
    virtual Anchor anchor(const Vec4& position, EmbeddedView point) = 0;

    /// How far the piece as a whole gives under a unit force: h^2 / m.
    virtual double inertial_compliance() const = 0;

    /// Takes the present guess for the one that the model's motion is measured from.
    virtual RigidModel model() = 0;

    /// How far an anchor would have gone, were the step to end now.
    virtual Vec4 displacement(const Anchor& anchor) const = 0;

    /// Its motion as a whole: its model with true masses, and its velocity and spin at the start of
    /// the step and as it would end now.
    struct Passage {
        RigidModel model;
        Vec4 centre;  ///< at the start
        Vec10 before;
        Vec10 after;
    };
    virtual Passage passage() = 0;

    /// Writes the new motion to the piece, or stops it where it was if that has diverged.
    virtual void finish() = 0;

    bool diverged() const { return diverged_; }
    bool is_soft() const { return body_.kind == Kind::kSoft; }
    Body& body() const { return body_; }
    Piece& piece() const { return piece_; }

    int seat = 0;  ///< its place in its island

    Vec10 rebound = Vec10::Zero();  ///< what restitution adds to its velocity as the step ends

protected:
    Body& body_;
    Piece& piece_;
    bool diverged_ = false;
};

}  // namespace choron
