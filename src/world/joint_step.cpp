#include "world/joint_step.h"

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"
#include "dynamics/soft_step.h"

namespace choron {
namespace {

/// A substep of this share of a step closes a joint's gap. A shorter one would need a wild force.
constexpr double kClosingShare = 0.125;

/// In each step. Inertia that rose and fell with the load would pump the very shiver that it
/// stills.
constexpr double kLoadFading = 0.05;

bool is_soft(const JointStep::Side& side) {
    return side.body != nullptr && side.body->is_soft();
}

const RigidStep& rigid(const JointStep::Side& side) {
    return static_cast<const RigidStep&>(*side.body);
}

}  // namespace

JointStep::JointStep(Joint& joint, std::array<Side, 2> sides, double step_length)
    : joint_(joint),
      sides_(sides),
      step_length_(step_length),
      first_(sides[0].body != nullptr ? 0 : 1),
      sign_(first_ == 0 ? 1.0 : -1.0),
      follower_(is_soft(sides[1]) && !is_soft(sides[0]) ? 1 : 0) {}

double JointStep::closing_share() const {
    return std::min(1.0, std::pow(time_step_ / (kClosingShare * step_length_), 2));
}

JointFrame JointStep::start_frame(int side, double elapsed) const {
    const JointEnd& end = joint_.ends[side];
    const auto [piece, body] = sides_[side];
    if (piece == nullptr) return end.rest;
    const std::optional<RigidPose>& pose = piece->pose;
    if (!pose) return end.frame_in(piece->x());
    return end.frame_in(body != nullptr ? rigid(sides_[side]).pose() : pose->coasted(elapsed));
}

JointFrame JointStep::end_frame(int side) const {
    const Side& own = sides_[side];
    if (own.body == nullptr) return start_frame(side, elapsed_ + time_step_);
    if (is_soft(own))
        return joint_.ends[side].frame_in(static_cast<SoftStep*>(own.body)->positions());
    return joint_.ends[side].frame_in(rigid(own).end_pose());
}

std::vector<Constraint> JointStep::make_constraints(double time_step, double elapsed) {
    time_step_ = time_step;
    elapsed_ = elapsed;
    frames_ = {start_frame(0, elapsed), start_frame(1, elapsed)};
    joint_.travel = travel_in(joint_, frames_);
    rows_ = rows_of(joint_, frames_, follower_);
    points_.resize(rows_.size());
    joint_.multipliers.resize(rows_.size(), Vec4::Zero());
    std::vector<Constraint> constraints;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        Constraint& own = constraints.emplace_back(constraint_of(rows_[i], points_[i]));
        const Vec4 old = sign_ * joint_.multipliers[i];
        own.force = own.is_equality() ? old : own.range.clamp(old.dot(own.normal)) * own.normal;
    }
    return constraints;
}

Constraint JointStep::constraint_of(const JointRow& row,
                                    std::array<EmbeddedPoint, 2>& points) const {
    Constraint constraint{.offset = sign_ * row.error,
                          .normal = sign_ * row.normal,
                          .slop = kSlop * joint_.lever,
                          .is_joint = true};
    for (const int place : {0, 1}) {
        const int side = place ^ first_;
        const auto [piece, body] = sides_[side];
        const JointEnd& end = joint_.ends[side];
        Anchor& anchor = constraint.anchors[place];
        anchor = {body, frames_[side] * row.locals[side]};
        if (is_soft(sides_[side])) {
            points[side] = end.grip->point(end.rest * row.locals[side]);
            anchor = static_cast<SoftStep*>(body)->broad_anchor({points[side].terms});
        } else if (body == nullptr && piece != nullptr) {
            constraint.drift =
                -piece->pose.value_or(RigidPose()).coasted(elapsed_).velocity_at(anchor.position);
        }
    }
    if (row.law == JointRow::kLock) {
        if (!constraint.is_equality()) constraint.range = ForceRange::either_way();
        constraint.offset *= closing_share();
    } else if (row.law == JointRow::kSpring) {
        make_spring(constraint, implicitness(constraint));
    } else if (row.law == JointRow::kMotor && joint_.motor) {
        constraint.range = ForceRange::either_way(joint_.motor->max_force / row.scale);
        constraint.drift -= joint_.motor->speed * row.scale * constraint.normal;
    }
    return constraint;
}

// A spring that is too quick for Verlet's method, which keeps energy, goes over to Euler's.
double JointStep::implicitness(const Constraint& spring) const {
    double squared_phase = 0.0;
    for (const Anchor& anchor : spring.anchors) {
        if (anchor.body == nullptr || anchor.body->is_soft()) continue;
        const Vec4 arm = anchor.position - static_cast<RigidStep*>(anchor.body)->pose().position;
        const Vec10 pull = wrench(arm, spring.normal);
        squared_phase += joint_.stiffness * pull.dot(anchor.body->model().motion_under(pull));
    }
    return std::max(1e-6, squared_phase / (1.0 + squared_phase));
}

/// The force is that of the length a share theta of the way through the substep.
void JointStep::make_spring(Constraint& constraint, double theta) const {
    constraint.range = ForceRange::either_way();
    constraint.compliance = 1.0 / (theta * joint_.stiffness + joint_.damping / time_step_);
    constraint.offset *= joint_.stiffness * constraint.compliance;
}

void JointStep::relinearise(std::span<Constraint> constraints) {
    if (joint_.is_strand()) {
        JointRow& row = rows_.front();
        row.normal = rows_of(joint_, {end_frame(0), end_frame(1)}, follower_).front().normal;
        row.error =
            (joint_.length - row.normal.dot(frames_[1].origin - frames_[0].origin)) * row.normal;
        constraints.front().normal = sign_ * row.normal;
        constraints.front().offset = sign_ * row.error;
        if (row.law == JointRow::kSpring) make_spring(constraints.front(), 1.0);
    }
    follow_curvature(constraints);
}

void JointStep::add_sway(int side, RigidStep::Sway& sway) const {
    const double load = joint_.peak_load;
    const Vec4 arm =
        frames_[joint_.is_strand() ? side : follower_].origin - rigid(sides_[side]).pose().position;
    sway.turning += load * arm * arm.normalized().transpose();
    if (!joint_.is_strand()) return;
    const double span = std::max((frames_[0].origin - frames_[1].origin).norm(), joint_.length);
    if (span > 0.0) sway.sideways += load / span;
}

double JointStep::follow_curvature(std::span<Constraint> constraints) const {
    const std::vector<JointRow> later = rows_of(joint_, {end_frame(0), end_frame(1)}, follower_);
    double worst = 0.0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (rows_[i].law == JointRow::kMotor) continue;
        Constraint& own = constraints[i];
        Vec4 linear = sign_ * rows_[i].error + time_step_ * own.drift;
        for (const int place : {0, 1}) {
            const Anchor& anchor = own.anchors[place];
            if (anchor.body != nullptr)
                linear += (place == 0 ? 1.0 : -1.0) * anchor.body->displacement(anchor);
        }
        Vec4 curvature =
            own.is_equality()
                ? Vec4(sign_ * later[i].error - linear)
                : (later[i].error.dot(later[i].normal) - linear.dot(own.normal)) * own.normal;
        // A stop's overlap is left alone, like a contact's, but must not grow by what SHAKE leaves.
        if (own.is_unilateral())
            curvature +=
                closing_share() * std::clamp(own.gap(), -kRestingGap * own.slop, 0.0) * own.normal;
        if (!own.is_unilateral() || own.pushes() || later[i].error.dot(later[i].normal) < 0.0)
            worst = std::max(worst, (curvature - own.curvature).norm() / own.slop);
        own.curvature = curvature;
    }
    return worst;
}

double JointStep::swing() const {
    if (!joint_.is_strand() || joint_.length == 0.0) return 0.0;
    const Vec4 span = end_frame(1).origin - end_frame(0).origin;
    if (joint_.type == JointType::kRope && span.norm() < 0.9 * joint_.length) return 0.0;
    return (span.normalized() - rows_.front().normal).norm();
}

Vec4 JointStep::force_of_blow(std::span<const Constraint> constraints) const {
    Vec4 sum = Vec4::Zero();
    for (const Constraint& own : constraints) sum += own.blow;
    return sign_ / step_length_ * sum;
}

void JointStep::bear(std::span<const Constraint> constraints, double time) {
    Vec4 load = Vec4::Zero();
    for (std::size_t i = 0; i < constraints.size(); ++i) {
        const Vec4& force = constraints[i].force;
        joint_.multipliers[i] = force.allFinite() ? Vec4(sign_ * force) : Vec4::Zero();
        load += joint_.multipliers[i];
    }
    force_ += time / step_length_ * load;
    joint_.peak_load =
        std::max(joint_.peak_load * (1.0 - kLoadFading * time / step_length_), load.norm());
}

void JointStep::finish() {
    joint_.force = force_;
    joint_.travel = travel_in(joint_, {start_frame(0, step_length_), start_frame(1, step_length_)});
}

}  // namespace choron
