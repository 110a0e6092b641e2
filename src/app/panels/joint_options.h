#pragma once

#include "bodies/state.h"

namespace choron {

/// A joint's type, its plane or axis, its limits and its motor. Returns whether any has changed.
bool edit_joint_options(Joint& joint, Mat4& axes);

/// Gives a spring that has no stiffness, and a motor that has no force, what suits the lighter of
/// the bodies that can move.
Joint suited_to_load(Joint joint, const State& state);

}  // namespace choron
