#pragma once

#include <span>

#include "geometry/blend.h"
#include "physics/rigid_motion.h"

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

/// The forces, one column for each link, that would satisfy them all if the piece were a rigid
/// body that dimples locally: by `softness` times each link's `dimple`.
///
/// `x` is where the vertices would go under the links' present forces, and `rigid` is how the
/// piece as a whole would then move on.
Points solve_links(std::span<const Link> links, const Points& x, const RigidResponse& rigid,
                   double softness);

}  // namespace choron
