#pragma once

#include <utility>

#include "bodies/body.h"
#include "bodies/rigid_motion.h"

namespace choron {

/// A solid's mass as a rigid body has it: spread through its volume, not lumped at its vertices.
class Inertia {
public:
    Inertia(const Solid& solid, const std::vector<Material>& materials);

    double mass() const { return mass_; }

    /// Of mass, at rest.
    const Vec4& centre() const { return centre_; }

    /// C, the integral of r r^T dm about the centre, when it is turned so.
    Mat4 second_moment(const Mat4& rotation) const {
        return rotation * second_moment_ * rotation.transpose();
    }

    /// The map from spin to angular momentum, and its inverse.
    std::pair<Mat6, Mat6> tensors(const Mat4& rotation) const;

    /// L = W C + C W, about the centre.
    Bivector angular_momentum(const RigidPose& pose) const;
    Bivector spin(const Mat4& rotation, const Bivector& angular_momentum) const;

    /// After a time of flying and tumbling with no force on it. That keeps its angular momentum
    /// and its energy. The pose must be about the centre.
    RigidPose drifted(RigidPose pose, double time) const;

private:
    double mass_;
    Vec4 centre_;
    Mat4 second_moment_;
    Mat6 mobility_;  ///< from angular momentum to spin, at rest
};

}  // namespace choron
