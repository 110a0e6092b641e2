#pragma once

#include <vector>

#include "collision/contact_pair.h"
#include "dynamics/island.h"
#include "world/collision_world.h"

// Where collision meets dynamics: contacts, grabs and rigid pins, as constraints.

namespace choron {

/// What is the same for all the points of a pair.
struct ContactTerms {
    /// A body is null for the floor, a wall or the indenter.
    ContactTerms(const ContactPair& pair, std::array<const Body*, 2> owners,
                 std::array<SolverBody*, 2> its_bodies, const Settings& settings);

    Constraint constraint(const ContactPair& pair, const ContactPoint& point) const;

    std::array<SolverBody*, 2> bodies;
    double friction;
    double restitution = 0.0;
    double slop;
};

/// A spring that is as stiff as the piece's whole inertia, so a free piece follows within a few
/// steps.
Constraint grab_constraint(const Grab& grab, SolverBody& body, const Settings& settings,
                           double time_step);

/// Holds one of a rigid piece's pinned vertices, in a substep that leaves `later` of the step.
Constraint pin_constraint(const PinnedVertex& held, RigidStep& body, const State& state,
                          double time_step, double later);

}  // namespace choron
