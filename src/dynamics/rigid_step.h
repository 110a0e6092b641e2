#pragma once

#include "bodies/inertia.h"
#include "dynamics/solver_body.h"

namespace choron {

/// The substeps of a rigid piece. Each is a kick and a drift: gravity and the constraints change
/// its momenta where it stands, and then it flies and tumbles freely. The kick projects its
/// velocity onto a convex set that holds zero, so with still obstacles the two never gain energy.
class RigidStep final : public SolverBody {
public:
    RigidStep(Body& body, Piece& piece, const Inertia& inertia, const Vec4& gravity);

    /// Starts a substep, or starts it again with another length.
    void begin(double time_step);

    Anchor anchor(const Vec4& position, EmbeddedView /*point*/) override {
        return {this, position};
    }
    double inertial_compliance() const override {
        return time_step_ * time_step_ / inertia_.mass();
    }
    RigidModel model() override;
    Vec4 displacement(const Anchor& anchor) const override;
    void finish() override;

    const RigidPose& pose() const { return pose_; }
    double radius() const { return radius_; }
    const Vec4& gravity() const { return gravity_; }

    /// Velocity and spin, before the kick and after.
    Vec10 velocity() const { return (Vec10() << pose_.velocity, pose_.spin).finished(); }
    Vec10 kicked_velocity() const;

    /// The momenta of such a velocity.
    Vec10 momentum(const Vec10& velocity) const;

    /// An impact.
    void set_velocity(const Vec10& velocity);

    Vec4 velocity_at(const Vec4& x) const { return pose_.velocity + spin_ * (x - pose_.position); }

    /// How far a point would go along its tangent during the substep, under gravity alone.
    Vec4 free_way(const Vec4& x) const {
        return time_step_ * (velocity_at(x) + time_step_ * gravity_);
    }

    /// By how much a point's free path leaves its tangent during the substep.
    Vec4 curvature_at(const Vec4& x) const;

    /// What the constraints add to its motion in the substep.
    Vec10 correction = Vec10::Zero();

    /// A further motion that takes it out of overlaps, and gives it no speed.
    Vec10 separation = Vec10::Zero();

    /// If nothing acts on it, it follows the parabola itself.
    bool is_ballistic = false;

private:
    const Inertia& inertia_;
    const Vec4& gravity_;
    double radius_;
    double time_step_ = 0.0;
    RigidPose pose_;
    Mat4 spin_;
    Mat6 tensor_;  ///< of inertia, as it is turned now
    Mat6 mobility_;
};

}  // namespace choron
