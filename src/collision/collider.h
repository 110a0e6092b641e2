#pragma once

#include <cstdint>

#include "bodies/pose.h"
#include "collision/collision_shape.h"
#include "collision/soft_surface.h"

namespace choron {

/// Anything that can be touched, and its way through one step. All but a soft piece's go in a
/// straight line, and what they may do besides is covered by a margin.
struct Collider {
    /// Of two, the one that comes later here decides how they are collided.
    enum Type : std::uint8_t {
        kConvex,
        kSolid,  ///< a mesh that is soft, or concave
        kSheet,
        kBall,
        kHalfSpace,  ///< all below y = 0 of its frame
    };

    static Collider half_space(ColliderId id, const RigidPose& pose);
    static Collider ball(ColliderId id, const Ball& ball, const Vec4& velocity);
    static Collider rigid(ColliderId id, const CollisionShape& shape, const RigidPose& pose);
    static Collider soft(ColliderId id, SoftSurface& surface);

    /// Sets all from `shift` on, for a step of this length. `its_stray` is how far forces may
    /// take it off its line.
    void sweep(double time, double its_stray);

    /// Its point that lies furthest along a direction. A mesh gives its hull's, or if soft its
    /// box's.
    Vec4 support(const Vec4& direction) const;

    /// Of one that is not soft.
    Vec4 velocity_at(const Vec4& x) const { return velocity + spin * (x - centre); }
    Vec4 shift_at(const Vec4& x) const { return shift + turn * (x - centre); }
    Vec4 to_rest(const Vec4& x) const;

    Vec4 normal() const { return rotation.col(1); }  ///< of a half-space

    ColliderId id;
    Type type = kHalfSpace;
    bool is_dynamic = false;  ///< forces move it in this step
    const CollisionShape* shape = nullptr;
    SoftSurface* surface = nullptr;  ///< of a soft piece
    double radius = 0.0;             ///< about its centre; a half-space has no end

    Vec4 centre = Vec4::Zero();
    Mat4 rotation = Mat4::Identity();
    Vec4 velocity = Vec4::Zero();
    Mat4 spin = Mat4::Zero();
    double turn_rate = 0.0;  ///< of its shape, in rad/s; a ball's has none

    Vec4 shift = Vec4::Zero();
    Mat4 turn = Mat4::Zero();  ///< the spin, times the step
    double stray = 0.0;        ///< how far forces may take it off its line
    double margin = 0.0;       ///< for that and its turning
    Box box;                   ///< round all that it may touch; a half-space's is empty
};

/// The overlap that a pair is allowed.
double slop_between(const Collider& a, const Collider& b);

/// False if they are sure to stay apart during the step, whichever way blows send them.
bool may_touch(const Collider& a, const Collider& b);

/// The same for a rigid collider and a half-space, but quicker and less sure. It allows for a
/// neighbour's push.
bool may_reach(const Collider& own, const Collider& half_space);

}  // namespace choron
