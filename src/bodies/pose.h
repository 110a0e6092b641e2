#pragma once

#include "math/bivector.h"
#include "math/frame.h"

namespace choron {

/// Where a rigid piece is, and how it moves. The rest point r is at
///
///     x = position + rotation (r - pivot),    with the velocity    velocity + W (x - position),
///
/// where W is the spin's matrix. Any pivot gives the same motion, so the fragments of a cut take
/// their parent's pose as it is. A step moves the pivot to the centre of mass.
struct RigidPose {
    /// The one that takes some rest points nearest to these positions and velocities. The points
    /// must span three dimensions.
    static RigidPose fit(const Points& rest, const Points& x, const Points& v);

    Frame frame() const { return {rotation, position - rotation * pivot}; }
    Vec4 at(const Vec4& rest) const { return position + rotation * (rest - pivot); }
    Vec4 velocity_at(const Vec4& x) const { return velocity + spin_matrix(spin) * (x - position); }
    bool is_still() const { return velocity.isZero(0.0) && spin.isZero(0.0); }

    Points positions(const Points& rest) const;
    Points velocities(const Points& rest) const;

    /// The same motion, with another pivot.
    RigidPose about(const Vec4& rest) const;

    /// After a time of turning steadily about the pivot, which goes straight on.
    RigidPose coasted(double time) const;

    Vec4 pivot = Vec4::Zero();
    Mat4 rotation = Mat4::Identity();
    Vec4 position = Vec4::Zero();
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
};

}  // namespace choron
