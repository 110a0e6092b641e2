#pragma once

#include "bodies/state.h"

namespace choron {

/// A joint's type, its plane or axis, its limits and its motor. Returns whether any has changed.
bool edit_joint_options(Joint& joint, Mat4& axes);

/// Gives a spring that has no stiffness, and a motor that has no force, what suits the lighter of
/// the bodies that can move. With its mass m and its width d,
///
///     k = 3 m g / d,    c = 0.05 sqrt(k m),    torque = 10 m g d, or force = 10 m g.
///
/// So the spring sags by a third of that width, with a damping ratio of 2.5%.
Joint suited_to_load(Joint joint, const State& state);

}  // namespace choron
