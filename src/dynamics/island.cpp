#include "dynamics/island.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "bodies/tolerances.h"

namespace choron {

void Island::add(SolverBody& body) {
    body.seat = static_cast<int>(members_.size());
    members_.push_back(&body);
    if (body.is_soft()) {
        soft_.push_back(static_cast<SoftStep*>(&body));
    } else {
        rigid_.push_back(static_cast<RigidStep*>(&body));
    }
}

// A rigid piece that was borne in the last step is guessed not to fall in this one.
void Island::begin() {
    const auto has_two_ends = [](const Constraint& own) { return own.anchors[1].body != nullptr; };
    for (SoftStep* member : soft_)
        member->join(std::ranges::any_of(constraints, has_two_ends) ? nullptr : &constraints);
    // Only sweeps can solve coupled models, and a few of those let two hands shake a piece apart.
    const bool is_coupled =
        rigid_.empty() && std::ranges::none_of(constraints, &Constraint::is_equality);
    for (SoftStep* member : soft_) member->couple(is_coupled);
    std::vector<Vec4> borne(members_.size(), Vec4::Zero());
    for (const Constraint& constraint : constraints) {
        for (const int side : {0, 1}) {
            const Anchor& anchor = constraint.anchors[side];
            if (anchor.body == nullptr || constraint.force.isZero(0.0)) continue;
            const Vec4 force = side == 0 ? constraint.force : Vec4(-constraint.force);
            borne[anchor.body->seat] += force;
            if (anchor.body->is_soft())
                static_cast<SoftStep*>(anchor.body)->add_force(anchor.point, force);
        }
    }
    const Vec4 fall = time_step_ * time_step_ * settings_->gravity;
    for (RigidStep* member : rigid_) {
        if (fall.isZero(0.0) || !member->correction.isZero(0.0)) continue;
        const double share =
            -member->inertial_compliance() * borne[member->seat].dot(fall) / fall.squaredNorm();
        member->correction.head<4>() = -std::clamp(share, 0.0, 1.0) * fall;
    }
}

bool Island::wants(int iteration) const {
    if (soft_.empty()) return !has_advanced_;
    return std::ranges::any_of(soft_, [&](const SoftStep* own) { return own->wants(iteration); });
}

void Island::find_directions() {
    parallel_for(soft_.size(), [&](std::size_t i) { soft_[i]->find_direction(); });
}

bool Island::is_rigid(const Constraint& constraint) {
    return std::ranges::none_of(constraint.anchors, [](const Anchor& anchor) {
        return anchor.body != nullptr && anchor.body->is_soft();
    });
}

Vec4 Island::velocity_of(const Constraint& constraint) {
    Vec4 velocity = constraint.drift;
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        if (anchor.body == nullptr) continue;
        velocity += (side == 0 ? 1.0 : -1.0) *
                    static_cast<const RigidStep*>(anchor.body)->velocity_at(anchor.position);
    }
    return velocity;
}

Vec4 Island::error_of(const Constraint& constraint) const {
    const auto& [first, second] = constraint.anchors;
    Vec4 error = constraint.offset + time_step_ * constraint.drift;
    if (first.body != nullptr) error += first.body->displacement(first);
    if (second.body != nullptr) error -= second.body->displacement(second);
    return error;
}

// A piece that touches itself is not moved as a whole by that.
ConstraintRow Island::row_of(const Constraint& constraint) {
    ConstraintRow row{.arms = {Vec4::Zero(), Vec4::Zero()},
                      .error = Vec4::Zero(),
                      .normal = constraint.normal,
                      .force = constraint.force,
                      .friction = constraint.friction,
                      .compliance = constraint.compliance,
                      .slop = constraint.slop,
                      .manifold = constraint.id.source};
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        if (anchor.body == nullptr) continue;
        anchor.body->add_to_row(anchor, side, row);
        if (anchor.body != constraint.anchors[1 - side].body) row.bodies[side] = anchor.body->seat;
    }
    return row;
}

std::vector<RigidModel> Island::models() const {
    std::vector<RigidModel> all;
    all.reserve(members_.size());
    for (SolverBody* member : members_) all.push_back(member->model());
    return all;
}

SolverEffort Island::effort(double share, bool is_final) const {
    if (!is_final) return {share / 2.0, is_crowded_, false};
    return {
        share * std::max(1.0, static_cast<double>(settings_->iterations) / Settings().iterations),
        is_crowded_};
}

bool Island::flies_freely() const {
    const Vec4 fall = 0.5 * time_step_ * settings_->gravity;
    return soft_.empty() && std::ranges::all_of(constraints, [&](const Constraint& own) {
               Vec4 velocity = velocity_of(own);
               if (own.anchors[1].body == nullptr) velocity += fall;
               return !own.is_equality() &&
                      std::max(0.0, own.gap()) + time_step_ * own.normal.dot(velocity) >= 0.0;
           });
}

void Island::advance() {
    has_advanced_ = true;
    if (flies_freely()) {
        for (Constraint& constraint : constraints) constraint.force.setZero();
        for (RigidStep* member : rigid_) {
            member->correction.setZero();
            member->is_ballistic = true;
        }
        return;
    }
    if (!soft_.empty() && soft_.front()->advance_alone()) return;

    std::vector<RigidModel> bodies = models();
    std::vector<ConstraintRow> rows;
    rows.reserve(constraints.size());
    for (const Constraint& constraint : constraints) {
        ConstraintRow& row = rows.emplace_back(row_of(constraint));
        row.error += constraint.offset + time_step_ * constraint.drift;
        // Overlaps of rigid pieces are left to `separate`.
        const double gap = constraint.gap();
        if (gap < (constraint.pushes() ? kRestingGap * row.slop : 0.0) && is_rigid(constraint))
            row.error -= gap * row.normal;
    }
    solve_constraints(bodies, rows, effort(1.0, soft_.empty()));

    if (!soft_.empty()) return deform(bodies, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) constraints[i].force = rows[i].force;
    for (RigidStep* member : rigid_) member->correction = bodies[member->seat].motion;
    limit_energy();
}

void Island::tell_expected_motions(std::span<const RigidModel> bodies,
                                   std::span<const ConstraintRow> rows, double part) {
    std::vector<double> pressures(members_.size());
    for (const ConstraintRow& row : rows) {
        for (const int seat : row.bodies) {
            if (seat != ConstraintRow::kNoBody) pressures[seat] += row.force.norm();
        }
    }
    for (SoftStep* member : soft_)
        member->expect(part * bodies[member->seat].motion, pressures[member->seat]);
}

void Island::deform(std::span<const RigidModel> bodies, std::span<const ConstraintRow> rows) {
    const double length = dual_step_length(rows);
    std::vector<char> has_moved(soft_.size());
    parallel_for(soft_.size(),
                 [&](std::size_t i) { has_moved[i] = soft_[i]->take_move(length) ? 1 : 0; });
    const bool is_stalled = std::ranges::count(has_moved, 1) == 0 && rigid_.empty();
    tell_expected_motions(bodies, rows, is_stalled ? 0.0 : length);
    if (is_stalled) {
        for (SoftStep* member : soft_) member->commit_forces(0.0);
        if (members_.size() > 1)
            parallel_for(soft_.size(), [&](std::size_t i) { soft_[i]->move_rigidly(); });
        return;
    }
    std::vector<Vec10> loads(members_.size(), Vec10::Zero());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Constraint& constraint = constraints[i];
        constraint.force += length * (rows[i].force - constraint.force);
        for (const int side : {0, 1}) {
            if (rows[i].bodies[side] == ConstraintRow::kNoBody) continue;
            loads[rows[i].bodies[side]] +=
                (side == 0 ? 1.0 : -1.0) * wrench(rows[i].arms[side], constraint.force);
        }
    }
    parallel_for(soft_.size(), [&](std::size_t i) {
        soft_[i]->commit_forces(length);
        soft_[i]->move_rigidly();
    });
    // The motion that its forces give keeps momentum exactly, but a light piece under a heavy load
    // would magnify their error.
    for (RigidStep* member : rigid_) {
        const RigidModel& model = bodies[member->seat];
        const Vec10& load = loads[member->seat];
        const Vec10 driven =
            (Vec10() << load.head<4>() / model.mass, model.mobility * load.tail<6>()).finished();
        const auto size = [&](const Vec10& q) {
            return q.head<4>().norm() + model.radius * q.tail<6>().norm();
        };
        const double doubt = size(member->correction) + size(model.motion) + kSlop * model.radius;
        member->correction = size(driven - model.motion) < doubt ? driven : model.motion;
    }
}

// One more solve gives each soft piece's true response to the new forces. If they give more than
// their models did, only a part of the change is made, as by an exact line search on the dual.
double Island::dual_step_length(std::span<const ConstraintRow> rows) const {
    double known = 0.0;
    std::vector<Vec10> loads(members_.size(), Vec10::Zero());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Vec4 change = rows[i].force - constraints[i].force;
        if (change.isZero(0.0)) continue;
        known += rows[i].compliance * change.squaredNorm();
        for (const int side : {0, 1}) {
            const Anchor& anchor = constraints[i].anchors[side];
            if (anchor.body == nullptr) continue;
            const Vec4 force = side == 0 ? change : Vec4(-change);
            loads[anchor.body->seat] += wrench(rows[i].arms[side], force);
            if (anchor.body->is_soft())
                static_cast<SoftStep*>(anchor.body)->propose_force(anchor, force);
        }
    }
    std::vector<SoftStep::Response> responses(soft_.size());
    parallel_for(soft_.size(),
                 [&](std::size_t i) { responses[i] = soft_[i]->respond(loads[soft_[i]->seat]); });

    double expected = 0.0;
    double measured = 0.0;
    for (const SoftStep::Response& own : responses) {
        known += own.rigid;
        expected += own.expected;
        measured += own.measured;
    }
    for (const RigidStep* member : rigid_)
        known += member->inertial_compliance() * loads[member->seat].head<4>().squaredNorm();
    return measured <= expected ? 1.0 : (known + expected) / (known + measured);
}

Island::RigidEnergies Island::rigid_energies() const {
    RigidEnergies sum{};
    for (const RigidStep* member : rigid_) {
        const Vec10 kicked = member->kicked_velocity();
        const Vec10 momentum = member->momentum(kicked);
        sum.before += member->velocity().dot(member->momentum(member->velocity()));
        sum.after += kicked.dot(momentum);
        sum.fall += time_step_ * settings_->gravity.dot(momentum.head<4>());
    }
    return sum;
}

bool Island::does_work(const Constraint& constraint) {
    return constraint.is_equality() || !constraint.drift.isZero(0.0);
}

// The exact answer gains no energy, but one that is short of it may. Slowing all the members alike
// keeps the contacts from closing.
void Island::limit_energy() {
    if (std::ranges::any_of(constraints, does_work)) return;
    const auto [before, after, fall] = rigid_energies();
    if (after - 2.0 * fall <= (1.0 + 1e-9) * before) return;
    slow_down((fall + std::sqrt(fall * fall + after * before)) / after);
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

void Island::slow_down(double share) {
    for (SoftStep* member : soft_) member->slow_down(share);
    for (RigidStep* member : rigid_)
        member->correction -= (1.0 - share) * time_step_ * member->kicked_velocity();
}

void Island::separate() {
    const auto is_deep = [](const Constraint& own) {
        return own.gap() < -2.0 * own.slop && is_rigid(own);
    };
    if (std::ranges::none_of(constraints, is_deep)) return;

    std::vector<ConstraintRow> rows;
    double asked = 0.0;
    const double share = kSeparatedShare * time_step_ / settings_->time_step;
    for (const Constraint& constraint : constraints) {
        if (!is_rigid(constraint) || constraint.compliance > 0.0) continue;
        const double gap = std::max(constraint.normal.dot(error_of(constraint)), constraint.gap());
        ConstraintRow& row = rows.emplace_back(row_of(constraint));
        row.error = (gap > 0.0 ? gap : share * std::min(0.0, gap + row.slop)) * row.normal;
        asked = std::max(asked, -row.error.dot(row.normal));
        row.force.setZero();
        row.friction = 0.0;
    }
    if (asked == 0.0) return;
    std::vector<RigidModel> bodies = models();
    for (RigidModel& model : bodies) {
        model.load = model.motion = Vec10::Zero();
        model.tolerance *= 100.0;
        model.fall = 0.0;
    }
    for (ConstraintRow& row : rows) row.slop *= 100.0;
    solve_constraints(bodies, rows, effort(0.25));
    // Overlaps that contradict each other would be met by a leap to where their planes cross.
    double furthest = 0.0;
    for (const RigidStep* member : rigid_) {
        const RigidModel& model = bodies[member->seat];
        furthest = std::max(
            furthest, model.motion.head<4>().norm() + model.radius * model.motion.tail<6>().norm());
    }
    const double part = std::min(1.0, kLongestLever * asked / furthest);
    for (RigidStep* member : rigid_) member->separation = part * bodies[member->seat].motion;
}

}  // namespace choron
