// How an island that has soft members iterates, and is kept from gaining energy.

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "dynamics/island.h"

namespace choron {

void Island::deform() {
    double progress = 0.0;
    double violation = 0.0;
    if (!soft_.front()->advance_alone()) {
        std::vector<RigidModel> bodies = models();
        violation = soft_solver_.solve(members_, bodies, constraints, time_step_);
        std::vector<SoftConstraintSolver::Change> changes;
        const DualStep step = dual_step(soft_solver_.find_changes(changes), changes);
        progress = step.length * step.work;
        take_moves(bodies, changes, step.length);
    }
    for (SoftStep* member : soft_) progress += member->take_progress();
    has_converged_ = is_negligible(progress, violation);
}

// A whole body that touches only obstacles takes all its iterations, since its motion is what
// materials are measured by. Between pieces the slop of contact is the larger error.
bool Island::is_negligible(double progress, double violation) const {
    const SoftStep& first = *soft_.front();
    if (settings_->solver == Solver::kNewton || has_joints_ ||
        (first.is_alone() && first.body().pieces.size() == 1))
        return false;
    double work = 0.0;
    double largest_slop = 0.0;
    for (const SoftStep* member : soft_) {
        const double slop = kSlop * member->piece().solid->size / 2.0;
        work += std::pow(kNegligibleMove * slop, 2) / member->inertial_compliance() +
                kNegligibleEnergy * member->start_kinetic_energy();
        largest_slop = std::max(largest_slop, slop);
    }
    const double strictness =
        std::pow(static_cast<double>(settings_->iterations) / Settings().iterations, 8);
    return strictness * progress < work && violation < kNegligibleViolation * largest_slop;
}

void Island::take_moves(std::span<const RigidModel> bodies,
                        std::span<const SoftConstraintSolver::Change> changes, double part) {
    std::vector<char> has_moved(soft_.size());
    parallel_for(soft_.size(),
                 [&](std::size_t i) { has_moved[i] = soft_[i]->take_move(part) ? 1 : 0; });
    const bool is_stalled = std::ranges::count(has_moved, 1) == 0 && rigid_.empty();
    if (is_stalled) part = 0.0;
    soft_solver_.commit(part, constraints);
    parallel_for(soft_.size(), [&](std::size_t i) {
        SoftStep& member = *soft_[i];
        member.expect(part * bodies[member.seat].motion, changes[member.seat].pressure);
        member.commit_forces(part);
        if (!is_stalled || members_.size() > 1) member.move_rigidly();
    });
    if (!rigid_.empty()) drive_rigid_members(bodies);
}

// The motion that its forces give keeps momentum exactly, but a light piece under a heavy load
// would magnify their error.
void Island::drive_rigid_members(std::span<const RigidModel> bodies) {
    std::vector<Vec10> loads(members_.size(), Vec10::Zero());
    for (const Constraint& constraint : constraints) {
        for (const int side : {0, 1}) {
            const Anchor& anchor = constraint.anchors[side];
            if (anchor.body == nullptr || anchor.body->is_soft()) continue;
            const Vec4 arm =
                anchor.position - static_cast<const RigidStep*>(anchor.body)->pose().position;
            loads[anchor.body->seat] += (side == 0 ? 1.0 : -1.0) * wrench(arm, constraint.force);
        }
    }
    for (RigidStep* member : rigid_) {
        const RigidModel& model = bodies[member->seat];
        const Vec10 driven = model.motion_under(loads[member->seat]);
        const auto size = [&](const Vec10& q) {
            return q.head<4>().norm() + model.radius * q.tail<6>().norm();
        };
        const double doubt = size(member->correction) + size(model.motion) + kSlop * model.radius;
        member->correction = size(driven - model.motion) < doubt ? driven : model.motion;
    }
}

// One more solve gives each soft piece's true response to the new forces. If they give more than
// their models did, only a part of the change is made, as by an exact line search on the dual.
Island::DualStep Island::dual_step(double known,
                                   std::span<SoftConstraintSolver::Change> changes) const {
    std::vector<SoftStep::Response> responses(soft_.size());
    parallel_for(soft_.size(), [&](std::size_t i) {
        SoftConstraintSolver::Change& own = changes[soft_[i]->seat];
        responses[i] = soft_[i]->respond(std::move(own.on_vertices), own.unshared_work);
    });
    double expected = 0.0;
    double measured = 0.0;
    for (const SoftStep::Response& own : responses) {
        known += own.rigid;
        expected += own.expected;
        measured += own.measured;
    }
    for (const RigidStep* member : rigid_)
        known += member->inertial_compliance() * changes[member->seat].force.squaredNorm();
    return {measured <= expected ? 1.0 : (known + expected) / (known + measured), known + expected};
}

// A warm start lags behind a load that changes, and in a stack of thin, stiff pieces a few
// iterations do not make that up. The stack would then bounce ever higher. An island that touches
// nothing fixed is left alone, so that it keeps its momentum.
void Island::limit_soft_energy() {
    const auto is_grounded = [](const Constraint& own) {
        return own.anchors[1].body == nullptr && own.pushes();
    };
    const auto is_pinned = [](const SolverBody* own) { return !own->piece().pinned.empty(); };
    if (soft_.empty() || members_.size() < 2 || std::ranges::any_of(constraints, does_work) ||
        std::ranges::none_of(constraints, is_grounded) || std::ranges::any_of(members_, is_pinned))
        return;
    const auto total_change = [&] {
        std::vector<SoftStep::EnergyChange> changes(soft_.size());
        parallel_for(soft_.size(), [&](std::size_t i) { changes[i] = soft_[i]->energy_change(); });
        const auto [before, after, fall] = rigid_energies();
        SoftStep::EnergyChange sum{after / 2.0, (after - before) / 2.0 - fall};
        for (const auto [kinetic, gain, leeway] : changes)
            sum = {sum.kinetic + kinetic, sum.gain + gain, sum.leeway + leeway};
        return sum;
    };
    // No slowing makes up for strain, as when a material that stiffens is crushed.
    constexpr int kMostHalvings = 6;
    SoftStep::EnergyChange change = total_change();
    for (int i = 0; i < kMostHalvings && change.gain - change.kinetic > change.leeway; ++i) {
        parallel_for(soft_.size(), [&](std::size_t own) { soft_[own]->halve_move(); });
        change = total_change();
    }
    if (!(change.gain > 0.0)) return;
    slow_down(std::sqrt(std::max(0.0, 1.0 - change.gain / change.kinetic)));
}

}  // namespace choron
