#pragma once

#include <optional>

#include "bodies/joint_rows.h"
#include "bodies/state.h"

// How joints take hold of the bodies of a state, and keep it.

namespace choron {

inline constexpr int kMostJoints = 10'000;

/// The end that has this frame in the world now. Empty if the body has no matter, or if it is soft
/// and the frame's origin is outside it.
std::optional<JointEnd> end_on(const Body& body, const JointFrame& frame);

/// A `Joint::lever` that suits the smaller of its pieces. Its ends must have been found.
double lever_for(const Joint& joint);

/// Finds the ends of joints again in pieces that have changed. A joint whose matter has gone
/// breaks.
void follow_matter(State& state);

/// Whether they are of one type, and tie the same places of the same bodies.
bool has_same_ends(const Joint& a, const Joint& b);

/// It wakes what the joint held.
void break_joint(Joint& joint, State& state);

/// Null for the world, and for an end that `follow_matter` has yet to find.
const Piece* piece_of(const JointEnd& end, const State& state);

/// Empty if the joint is broken, or has such an end.
std::optional<JointFrames> frames_of(const Joint& joint, const State& state);

/// Whether it keeps its two pieces from colliding. A half-space is always there to stand on.
bool excludes_contact(const Joint& joint, const State& state);

}  // namespace choron
