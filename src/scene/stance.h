#pragma once

#include "scene/body_spec.h"

namespace choron {

/// How a model that nobody has placed is to stand.
struct Stance {
    Mat4 rotation = Mat4::Identity();

    /// Then brings it to a floor at y = 0, with its middle in the slice.
    Vec4 position = Vec4::Zero();

    double young = 0.0;
};

/// It stays upright if it would not tip over, and otherwise lies on the nearest steady face of its
/// convex hull. A lifted 3D model is never turned out of the slice.
///
/// Its stiffness is that of jelly, or else the least at which its weight neither bends it down nor
/// buckles it, by linear elasticity with its feet held. The shape gains its `at_rest`.
Stance stance_of(ShapeSpec& shape, bool may_turn = true);

}  // namespace choron
