#include "bodies/pose.h"

#include "bodies/rigid_motion.h"
#include "math/decompositions.h"
#include "math/rotation.h"

namespace choron {

// Any weights fit a rigid motion exactly, and equal ones do so well even for a sliver.
RigidPose RigidPose::fit(const Points& rest, const Points& x, const Points& v) {
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(x.cols());
    const RigidModes before(rest, ones);
    const RigidModes now(x, ones);
    const RigidModes::Moments motion = now.moments(v);
    return {.pivot = before.centre(),
            .rotation = nearest_rotation(before.moments(x.colwise() - now.centre()).products),
            .position = now.centre(),
            .velocity = motion.sum / now.mass(),
            .spin = rigid_mobility(now.mass(), now.second_moment()).bottomRightCorner<6, 6>() *
                    wedge(motion.products)};
}

Points RigidPose::positions(const Points& rest) const {
    Points x(4, rest.cols());
    for (Eigen::Index i = 0; i < x.cols(); ++i) x.col(i) = at(rest.col(i));
    return x;
}

Points RigidPose::velocities(const Points& rest) const {
    const Mat4 turning = spin_matrix(spin) * rotation;
    Points v(4, rest.cols());
    for (Eigen::Index i = 0; i < v.cols(); ++i)
        v.col(i) = velocity + turning * (rest.col(i) - pivot);
    return v;
}

RigidPose RigidPose::about(const Vec4& rest) const {
    if (rest == pivot) return *this;
    const Vec4 x = at(rest);
    return {rest, rotation, x, velocity_at(x), spin};
}

RigidPose RigidPose::coasted(double time) const {
    const Mat4 turned =
        spin.isZero(0.0) ? rotation : orthonormalised(exp_rotation(time * spin) * rotation);
    return {pivot, turned, position + time * velocity, velocity, spin};
}

}  // namespace choron
