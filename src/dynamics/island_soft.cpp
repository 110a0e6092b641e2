// How an island that has soft members iterates, and is kept from gaining energy.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "dynamics/island.h"

namespace choron {
namespace {

/// A whole step that is short of converging may store this share more energy than the pieces had,
/// and that of so much strain besides.
constexpr double kTameGain = 0.1;
constexpr double kTameStrain = 0.01;

/// Stages are given up for a gain of more than this share of the vibration's kinetic energy, this
/// of all, and that of so much strain.
constexpr double kMostCalming = 0.75;
constexpr double kStagedGain = 1e-3;
constexpr double kStagedStrain = 1e-4;

bool is_pinned(const SolverBody* body) {
    return !body->piece().pinned.empty();
}

}  // namespace

void Island::deform() {
    double progress = 0.0;
    double violation = 0.0;
    if (!soft_.front()->advance_alone()) {
        std::vector<RigidModel> bodies = models();
        violation = soft_solver_.solve(members_, bodies, constraints, time_step_);
        std::vector<SoftConstraintSolver::Change> changes = soft_solver_.find_changes();
        const DualStep step = dual_step(changes);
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
Island::DualStep Island::dual_step(std::span<SoftConstraintSolver::Change> changes) const {
    std::vector<SoftStep::Response> responses(soft_.size());
    parallel_for(soft_.size(), [&](std::size_t i) {
        SoftConstraintSolver::Change& own = changes[soft_[i]->seat];
        responses[i] = soft_[i]->respond(std::move(own.on_vertices), own.unshared_work);
    });
    double known = 0.0;
    for (const SoftConstraintSolver::Change& own : changes) known += own.own_work;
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

SoftStep::EnergyChange Island::energy_change() const {
    std::vector<SoftStep::EnergyChange> changes(soft_.size());
    parallel_for(soft_.size(), [&](std::size_t i) { changes[i] = soft_[i]->energy_change(); });
    const auto [before, after, fall] = rigid_energies();
    return std::accumulate(changes.begin(), changes.end(),
                           SoftStep::EnergyChange{after / 2.0, (after - before) / 2.0 - fall});
}

// The second stage extrapolates the first, so a vertex that strikes leaves faster than it came.
bool Island::limit_staged_energy() {
    const auto drives = [](const Constraint& own) {
        return own.yields() || !own.drift.isZero(0.0);
    };
    if (std::ranges::any_of(constraints, drives) ||
        std::ranges::any_of(soft_, &SoftStep::has_moving_pins))
        return true;
    const SoftStep::EnergyChange change = energy_change();
    if (change.gain <= 0.0) return true;
    double vibration = 0.0;
    for (const SoftStep* member : soft_) vibration += member->vibration_energy();
    if (!(change.gain < kMostCalming * vibration + kStagedGain * change.start +
                            kStagedStrain * kStagedStrain * change.weight))
        return false;
    for (SoftStep* member : soft_)
        member->calm(std::sqrt(std::max(0.0, 1.0 - change.gain / vibration)));
    return true;
}

void Island::restart() {
    parallel_for(soft_.size(), [&](std::size_t i) { soft_[i]->begin(TimeStage::kWhole); });
    for (Constraint& own : constraints) own.force.setZero();
    soft_solver_ = {};
    has_converged_ = false;
    begin();
}

// A warm start lags behind a load that changes, and in a stack of thin, stiff pieces a few
// iterations do not make that up. The stack would then bounce ever higher. An island that touches
// nothing fixed is left alone, so that it keeps its momentum.
void Island::limit_soft_energy() {
    const auto is_grounded = [](const Constraint& own) {
        return own.anchors[1].body == nullptr && own.pushes();
    };
    if (soft_.empty() || stage() != TimeStage::kWhole || members_.size() < 2 ||
        std::ranges::any_of(constraints, does_work) ||
        std::ranges::none_of(constraints, is_grounded) || std::ranges::any_of(members_, is_pinned))
        return;
    // No slowing makes up for strain, as when a material that stiffens is crushed.
    const auto explodes = [](const SoftStep::EnergyChange& own) {
        return own.gain - own.kinetic >
               kTameGain * own.start + kTameStrain * kTameStrain * own.weight;
    };
    constexpr int kMostHalvings = 6;
    SoftStep::EnergyChange change = energy_change();
    for (int i = 0; i < kMostHalvings && explodes(change); ++i) {
        parallel_for(soft_.size(), [&](std::size_t own) { soft_[own]->halve_move(); });
        change = energy_change();
    }
    if (!(change.gain > 0.0)) return;
    slow_down(std::sqrt(std::max(0.0, 1.0 - change.gain / change.kinetic)));
}

void Island::fly_freely() {
    const auto is_fixed = [](const Constraint& own) { return own.anchors[1].body == nullptr; };
    if (stage() != TimeStage::kWhole || !rigid_.empty() ||
        std::ranges::any_of(constraints, is_fixed) || std::ranges::any_of(members_, is_pinned))
        return;
    for (SoftStep* member : soft_) member->fly_freely();
}

}  // namespace choron
