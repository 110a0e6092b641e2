#pragma once

#include "bodies/state.h"

namespace choron {

/// A joint's type, its plane or axis, its limits and its motor. Returns whether any has changed.
bool edit_joint_options(Joint& joint, Mat4& axes);

}  // namespace choron
