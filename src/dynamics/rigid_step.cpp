#include "dynamics/rigid_step.h"

#include <cmath>

#include "bodies/tolerances.h"
#include "math/rotation.h"

namespace choron {

RigidStep::RigidStep(Body& body, Piece& piece, const Inertia& inertia, const Vec4& gravity)
    : SolverBody(body, piece),
      inertia_(inertia),
      gravity_(gravity),
      radius_(piece.solid->rest_bounds.size().norm() / 2.0),
      pose_(piece.pose.value_or(RigidPose()).about(inertia.centre())) {}

void RigidStep::begin(double time_step) {
    time_step_ = time_step;
    spin_ = spin_matrix(pose_.spin);
    std::tie(tensor_, mobility_) = inertia_.tensors(pose_.rotation);
    correction.setZero();
    separation.setZero();
    is_ballistic = false;
}

RigidModel RigidStep::model() {
    const double scale = 1.0 / (time_step_ * time_step_);
    return {scale * inertia_.mass(),
            scale * tensor_,
            mobility_ / scale,
            correction,
            radius_,
            kSolverTolerance * kSlop * radius_,
            gravity_.norm() / scale + kSlop * radius_};
}

Vec10 RigidStep::kicked_velocity() const {
    Vec10 kicked = velocity() + correction / time_step_;
    kicked.head<4>() += time_step_ * gravity_;
    return kicked;
}

Vec10 RigidStep::momentum(const Vec10& velocity) const {
    return (Vec10() << inertia_.mass() * velocity.head<4>(), tensor_ * velocity.tail<6>())
        .finished();
}

void RigidStep::set_velocity(const Vec10& velocity) {
    pose_.velocity = velocity.head<4>();
    pose_.spin = velocity.tail<6>();
    spin_ = spin_matrix(pose_.spin);
}

Vec4 RigidStep::displacement(const Anchor& anchor) const {
    const Vec10 motion = time_step_ * kicked_velocity() + separation;
    return motion.head<4>() + spin_matrix(motion.tail<6>()) * (anchor.position - pose_.position);
}

Vec4 RigidStep::curvature_at(const Vec4& x) const {
    const Vec4 rest = pose_.pivot + pose_.rotation.transpose() * (x - pose_.position);
    return inertia_.drifted(pose_, time_step_).at(rest) - x - time_step_ * velocity_at(x);
}

void RigidStep::finish() {
    const Vec10 kicked = kicked_velocity();
    RigidPose next = inertia_.drifted(
        {pose_.pivot, pose_.rotation, pose_.position, kicked.head<4>(), kicked.tail<6>()},
        time_step_);
    if (is_ballistic) next.position -= 0.5 * time_step_ * time_step_ * gravity_;
    if (!separation.isZero(0.0)) {
        const Mat4 turn = exp_rotation(separation.tail<6>());
        next.position += separation.head<4>();
        next.rotation = turn * next.rotation;
        next.spin = turned(turn, next.spin);
    }
    if (std::isfinite(next.rotation.sum() + next.position.squaredNorm() +
                      next.velocity.squaredNorm() + next.spin.squaredNorm())) {
        pose_ = next;
    } else {
        diverged_ = true;
        set_velocity(Vec10::Zero());
    }
    piece_.pose = pose_;
}

}  // namespace choron
