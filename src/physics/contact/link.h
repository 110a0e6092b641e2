#pragma once

#include "geometry/blend.h"

namespace choron {

/// Ties a point of a piece to a point of the world: a contact, or a grab. Its force is an unknown
/// of the step, so links come and go with no change to the factored matrix.
struct Link {
    BlendView point;
    Vec4 anchor = Vec4::Zero();

    /// A contact can only push along its normal. Across it, it holds the point at the anchor with
    /// at most `friction` times that push. A grab has no normal, and holds in every direction.
    Vec4 normal = Vec4::Zero();
    double friction = 0.0;

    double give = 0.0;    ///< how far the link itself stretches under a unit force
    double dimple = 0.0;  ///< an estimate of how far the body gives there under a unit force
    Vec4 force = Vec4::Zero();

    bool pushes() const { return force.dot(normal) > 0.0; }
};

}  // namespace choron
