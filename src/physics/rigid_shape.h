#pragma once

#include "physics/body.h"
#include "physics/rigid_motion.h"

namespace choron {

/// Where a rigid piece is, and how it moves.
struct RigidPose {
    Mat4 rotation;  ///< from rest
    Vec4 centre;
    Vec4 velocity;
    Bivector spin;
};

/// A solid's mass as a rigid body has it: spread through its volume, not lumped at its vertices.
///
/// A rigid piece keeps its positions and velocities like any other, so tools and recordings need
/// not know of it. Its pose is fitted to them and they are set from the rest shape again in each
/// step, so no error can pile up in its shape or its rotation.
class RigidShape {
public:
    RigidShape(std::shared_ptr<const Solid> solid, const std::vector<Material>& materials);

    bool is_of(const Piece& piece, const std::vector<Material>& materials) const {
        return piece.solid == solid_ && materials == materials_;
    }

    double mass() const { return mass_; }

    /// The integral of r r^T dm about its centre, when it is turned so.
    Mat4 second_moment(const Mat4& rotation) const {
        return rotation * second_moment_ * rotation.transpose();
    }

    Bivector angular_momentum(const RigidPose& pose) const;
    Bivector spin(const Mat4& rotation, const Bivector& angular_momentum) const;

    /// The rotation after a time of tumbling freely. It keeps the energy too.
    Mat4 tumbled(Mat4 rotation, const Bivector& angular_momentum, double time) const;

    RigidPose pose_of(const Piece& piece) const;
    Points positions(const Mat4& rotation, const Vec4& centre) const;
    void place(const RigidPose& pose, Piece& piece) const;

    /// Gives a piece that may be deformed its rest shape, with its centre and momenta as they are.
    void stiffen(Piece& piece) const;

private:
    std::shared_ptr<const Solid> solid_;
    std::vector<Material> materials_;
    double mass_;
    Vec4 centre_;
    Mat4 second_moment_;
    Mat6 mobility_;  ///< from angular momentum to spin, at rest
};

/// Unless it is to be soft, the body takes its rest shape. A half-space stays static.
void set_kind(Body& body, Kind kind);

}  // namespace choron
