#include "dynamics/rigid_step.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"
#include "math/rotation.h"

namespace choron {

RigidStep::RigidStep(Body& body, Piece& piece, const Inertia& inertia, const Vec4& gravity)
    : SolverBody(body, piece),
      inertia_(inertia),
      gravity_(gravity + piece.acceleration),
      radius_(piece.solid->rest_bounds.size().norm() / 2.0),
      pose_(piece.pose.value_or(RigidPose()).about(inertia.centre())) {}

void RigidStep::begin(double time_step) {
    time_step_ = kick_time_ = time_step;
    mass_ = inertia_.mass();
    lent_share_ = 0.0;
    spin_ = spin_matrix(pose_.spin);
    std::tie(tensor_, mobility_) = inertia_.tensors(pose_.rotation);
    correction.setZero();
    separation.setZero();
    is_ballistic = false;
}

void RigidStep::steady(const Sway& sway) {
    const double h2 = time_step_ * time_step_;
    mass_ = std::max(mass_, h2 * sway.sideways);
    const Mat6 more = inertia_tensor(h2 * sway.turning);
    const double excess =
        mobility_.cwiseProduct(more).sum() / 3.0;  // an arm swings in three planes
    if (!(excess > 1.0)) return;
    lent_share_ = 1.0 - 1.0 / excess;
    tensor_ += lent_share_ * more;
    mobility_ = tensor_.inverse();
}

void RigidStep::damp_shiver(RigidStep& first, RigidStep& second) {
    const double share = 0.5 * std::min(first.lent_share_, second.lent_share_);
    if (share == 0.0) return;
    const Bivector impulse = share * (first.mobility_ + second.mobility_).inverse() *
                             (second.pose_.spin - first.pose_.spin);
    for (const auto& [own, sign] : {std::pair(&first, 1.0), {&second, -1.0}}) {
        Vec10 velocity = own->velocity();
        velocity.tail<6>() += sign * own->mobility_ * impulse;
        own->set_velocity(velocity);
    }
}

double RigidStep::kinetic_energy() const {
    return 0.5 * (inertia_.mass() * pose_.velocity.squaredNorm() +
                  inertia_.angular_momentum(pose_).dot(pose_.spin));
}

RigidModel RigidStep::model() {
    const double scale = 1.0 / (time_step_ * kick_time_);
    return {scale * mass_,
            scale * tensor_,
            mobility_ / scale,
            correction,
            radius_,
            kSolverTolerance * kSlop * radius_,
            gravity_.norm() / scale + kSlop * radius_};
}

SolverBody::Passage RigidStep::passage() {
    return {{mass_, tensor_, mobility_, Vec10::Zero(), radius_, kSolverTolerance * kSlop * radius_},
            pose_.position,
            velocity(),
            kicked_velocity()};
}

Vec10 RigidStep::kicked_velocity() const {
    Vec10 kicked = velocity() + correction / time_step_;
    kicked.head<4>() += kick_time_ * gravity_;
    return kicked;
}

Vec10 RigidStep::momentum(const Vec10& velocity) const {
    return (Vec10() << mass_ * velocity.head<4>(), tensor_ * velocity.tail<6>()).finished();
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

RigidPose RigidStep::end_pose() const {
    const Vec10 kicked = kicked_velocity();
    return inertia_.drifted(
        {pose_.pivot, pose_.rotation, pose_.position, kicked.head<4>(), kicked.tail<6>()},
        time_step_);
}

Vec4 RigidStep::curvature_at(const Vec4& x) const {
    return end_pose().at(pose_.frame().inverse() * x) - x - displacement({.position = x});
}

void RigidStep::finish() {
    RigidPose next = end_pose();
    if (is_ballistic) next.position -= 0.5 * time_step_ * time_step_ * gravity_;
    next.velocity += rebound.head<4>();
    next.spin += rebound.tail<6>();
    if (!separation.isZero(0.0)) {
        const Mat4 turn = exp_rotation(separation.tail<6>());
        next.position += separation.head<4>();
        next.rotation = turn * next.rotation;
        next.spin = turned(turn, next.spin);
    }
    if (std::isfinite(next.rotation.sum() + next.position.squaredNorm() +
                      next.velocity.squaredNorm() + next.spin.squaredNorm())) {
        last_shift_ = next.position - pose_.position;
        pose_ = next;
    } else {
        diverged_ = true;
        set_velocity(Vec10::Zero());
    }
    piece_.pose = pose_;
}

}  // namespace choron
