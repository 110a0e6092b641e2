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

    /// Gives the substep only half its kick, or all of it again. The other half comes after the
    /// drift, as in RATTLE.
    void halve_kick(bool is_halved) { kick_time_ = is_halved ? time_step_ / 2.0 : time_step_; }
    double kick_time() const { return kick_time_; }

    /// Joints under load swing it back if it is moved or turned, by this geometric stiffness. Where
    /// that is too quick for the substep, it gets inertia to match (Andrews, Teichmann and Kry
    /// 2017).
    struct Sway {
        double sideways = 0.0;
        Mat4 turning = Mat4::Zero();  ///< as a second moment is to inertia
    };
    void steady(const Sway& sway);

    /// The share of its inertia in those planes that is not its own.
    double lent_share() const { return lent_share_; }

    /// Evens out the spins of two joined pieces as far as their inertia is lent. That would
    /// otherwise keep up a shiver that no step can follow. It keeps their angular momentum.
    static void damp_shiver(RigidStep& first, RigidStep& second);

    /// With its own inertia.
    double kinetic_energy() const;
    double weight_work(const Vec4& shift) const { return inertia_.mass() * gravity_.dot(shift); }

    Anchor anchor(const Vec4& position, EmbeddedView /*point*/) override {
        return {this, position};
    }
    double inertial_compliance() const override { return time_step_ * kick_time_ / mass_; }
    RigidModel model() override;
    Vec4 displacement(const Anchor& anchor) const override;
    Passage passage() override;
    void finish() override;

    const RigidPose& pose() const { return pose_; }
    double radius() const { return radius_; }
    bool is_pushed() const { return !piece_.acceleration.isZero(0.0); }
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
        return time_step_ * (velocity_at(x) + kick_time_ * gravity_);
    }

    /// Where the kick as it stands would take it.
    RigidPose end_pose() const;

    /// By how much a point's path to there leaves its tangent.
    Vec4 curvature_at(const Vec4& x) const;

    /// How far its centre went in the substep that it has finished.
    const Vec4& last_shift() const { return last_shift_; }

    /// What the constraints add to its motion in the substep.
    Vec10 correction = Vec10::Zero();

    /// A further motion that takes it out of overlaps, and gives it no speed.
    Vec10 separation = Vec10::Zero();

    /// If nothing acts on it, it follows the parabola itself.
    bool is_ballistic = false;

private:
    const Inertia& inertia_;
    Vec4 gravity_;  ///< with the piece's own acceleration
    double radius_;
    double time_step_ = 0.0;
    double kick_time_ = 0.0;
    double mass_ = 0.0;
    double lent_share_ = 0.0;
    Vec4 last_shift_ = Vec4::Zero();
    RigidPose pose_;
    Mat4 spin_;
    Mat6 tensor_;  ///< of inertia, as it is turned now
    Mat6 mobility_;
};

}  // namespace choron
