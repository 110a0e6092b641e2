#include "physics/solver/rigid_step.h"

#include <algorithm>
#include <cmath>

#include "math/rotation.h"

namespace choron {
namespace {

/// It has converged when an iteration moves it by less than this part of its size.
constexpr double kRigidTolerance = 1e-6;
constexpr int kMostRigidIterations = 5;

/// Its points are modelled as giving this part of what its inertia does. Each iteration then leaves
/// as much of their error, but a heap's equations are far easier to solve.
constexpr double kRigidDimple = 0.1;

}  // namespace

void RigidStep::predict() {
    const double h = settings_.time_step;
    if (is_static() && piece_.v.isZero(0.0)) {
        x_ = piece_.x;
        return;
    }
    free_ = shape_.pose_of(piece_);
    if (is_static()) {
        free_.rotation = exp_rotation(h * free_.spin) * free_.rotation;
    } else {
        angular_momentum_ = shape_.angular_momentum(free_);
        free_.rotation = shape_.tumbled(free_.rotation, angular_momentum_, h);
        free_.velocity += h * settings_.gravity;
    }
    free_.centre += h * free_.velocity;
    x_ = shape_.positions(free_.rotation, free_.centre);
    if (is_static()) return;

    compliance_ = h * h * rigid_mobility(shape_.mass(), shape_.second_moment(free_.rotation));
    for (const Grab* grab : grabs_)
        links_.push_back(grab_link(*grab, dimple_at({grab->handful.terms})));
    if (indenter_) add_links(dent_.find(piece_, *indenter_, x_));
    link_pins();
}

void RigidStep::link_pins() {
    for (const PinnedVertex& held : piece_.pinned) pinned_points_.add_vertex(held.vertex);
    const Points targets = pinned_targets();
    std::vector<Link> links(piece_.pinned.size());
    for (int i = 0; i < targets.cols(); ++i)
        links[i] = {.point = pinned_points_[i], .anchor = targets.col(i)};
    add_links(std::move(links));
}

bool RigidStep::wants(int iteration) const {
    return (has_contacts() || !links_.empty()) && !has_converged_ &&
           iteration < std::min(settings_.iterations, kMostRigidIterations);
}

double RigidStep::inertial_compliance() const {
    return settings_.time_step * settings_.time_step / shape_.mass();
}

double RigidStep::local_compliance(BlendView /*point*/) const {
    return kRigidDimple * inertial_compliance();
}

Vec10 RigidStep::load() const {
    Vec10 sum = Vec10::Zero();
    for_each_force([&](BlendView point, const Vec4& force) {
        sum += wrench(point.at(x_) - free_.centre, force);
    });
    return sum;
}

Mover::Model RigidStep::model() {
    return {x_, {free_.centre, load(), compliance_}, 1.0};
}

void RigidStep::move_rigidly() {
    if (is_position_fixed_) return;
    const Vec10 before = std::exchange(correction_, compliance_ * load());
    const Vec10 change = correction_ - before;
    has_converged_ =
        change.head<4>().norm() / piece_.solid->size + change.tail<6>().norm() < kRigidTolerance;
}

bool RigidStep::fix_position() {
    is_position_fixed_ = true;
    return true;
}

Points RigidStep::positions() const {
    if (correction_.isZero(0.0)) return x_;
    return shape_.positions(exp_rotation(correction_.tail<6>()) * free_.rotation,
                            free_.centre + correction_.head<4>());
}

void RigidStep::finish() {
    if (is_static()) {
        if (!piece_.v.isZero(0.0)) shape_.place(free_, piece_);
        return;
    }
    const Vec10 impulse = settings_.time_step * load();
    RigidPose pose{.rotation = exp_rotation(correction_.tail<6>()) * free_.rotation,
                   .centre = free_.centre + correction_.head<4>(),
                   .velocity = free_.velocity + impulse.head<4>() / shape_.mass()};
    pose.spin = shape_.spin(pose.rotation, angular_momentum_ + impulse.tail<6>());

    diverged_ = !std::isfinite(pose.rotation.sum() + pose.centre.squaredNorm() +
                               pose.velocity.squaredNorm() + pose.spin.squaredNorm());
    if (diverged_) {
        piece_.v.setZero();
    } else {
        shape_.place(pose, piece_);
    }
    keep_forces();
}

}  // namespace choron
