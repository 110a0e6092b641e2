#pragma once

#include "math/rotation.h"

// The ways from one rotation to another.

namespace choron {

/// The least spin whose `exp_rotation` is this.
Bivector log_rotation(const Mat4& rotation);

/// from exp(fraction log(from^T to)): a fraction of the shortest way, at a steady spin.
Mat4 rotation_between(const Mat4& from, const Mat4& to, double fraction);

/// The nearest of the 192 rotations that take axes to axes.
Mat4 nearest_axes(const Mat4& rotation);

}  // namespace choron
