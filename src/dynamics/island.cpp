#include "dynamics/island.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "bodies/tolerances.h"

namespace choron {
namespace {

/// Its group looks for further contacts until then.
constexpr int kLeastIterations = 3;
constexpr int kLeastStageIterations = 2;

/// While a blow leaves a joint open by so many slops, it takes up to so many times the iterations.
constexpr double kOpenJoint = 4.0;
constexpr int kPatienceWithJoints = 6;

std::vector<const Constraint*> joints_and_warm_starts(std::span<const Constraint> constraints) {
    std::vector<const Constraint*> all;
    collect_over_ranges(
        std::ssize(constraints), 4 * kItemsAtOnce, all,
        [&](std::ptrdiff_t first, std::ptrdiff_t end, std::vector<const Constraint*>& found) {
            for (const Constraint& own : constraints.subspan(first, end - first)) {
                if (own.is_joint || !own.force.isZero(0.0)) found.push_back(&own);
            }
        });
    return all;
}

}  // namespace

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
    const std::vector<const Constraint*> lasting = joints_and_warm_starts(constraints);
    has_joints_ = std::ranges::any_of(lasting, &Constraint::is_joint);
    const bool are_alone =
        !soft_.empty() && !has_joints_ && std::ranges::none_of(constraints, has_two_ends);
    parallel_for(soft_.size(),
                 [&](std::size_t i) { soft_[i]->join(are_alone ? &constraints : nullptr); });
    for (RigidStep* member : rigid_) member->halve_kick(is_articulated());
    std::vector<Vec4> borne(members_.size(), Vec4::Zero());
    for (const Constraint* constraint : lasting) {
        for (const int side : {0, 1}) {
            const Anchor& anchor = constraint->anchors[side];
            if (anchor.body == nullptr) continue;
            const Vec4 force = side == 0 ? constraint->force : Vec4(-constraint->force);
            borne[anchor.body->seat] += force;
            if (anchor.body->is_soft())
                static_cast<SoftStep*>(anchor.body)->add_force(anchor.point, force);
        }
    }
    for (RigidStep* member : rigid_) {
        const Vec4 fall = time_step_ * member->kick_time() * member->gravity();
        if (fall.isZero(0.0) || !member->correction.isZero(0.0)) continue;
        const double share =
            -member->inertial_compliance() * borne[member->seat].dot(fall) / fall.squaredNorm();
        member->correction.head<4>() = -std::clamp(share, 0.0, 1.0) * fall;
    }
}

bool Island::wants(int iteration) const {
    if (is_idle) return false;
    if (soft_.empty()) return !has_advanced_;
    if (has_converged_ &&
        iteration >= (stage() == TimeStage::kWhole ? kLeastIterations : kLeastStageIterations))
        return false;
    return std::ranges::any_of(soft_, [&](const SoftStep* own) { return own->wants(iteration); }) ||
           waits_for_joints(iteration);
}

bool Island::waits_for_joints(int iteration) const {
    return has_joints_ && iteration < kPatienceWithJoints * settings_->iterations &&
           std::ranges::any_of(
               constraints,
               [&](const Constraint& own) {
                   if (!own.is_joint || own.range.is_bounded()) return false;
                   const Vec4 error =
                       error_of(own) + own.compliance * own.force - own.held_gap() * own.normal;
                   const double height = error.dot(own.normal);
                   const double gap = own.is_equality()     ? error.norm()
                                      : own.is_unilateral() ? -height
                                                            : std::abs(height);
                   return gap > kOpenJoint * own.slop;
               });
}

void Island::find_directions() {
    parallel_for(soft_.size(), [&](std::size_t i) { soft_[i]->find_direction(); });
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
    Vec4 error = constraint.still_error(time_step_);
    if (first.body != nullptr) error += first.body->displacement(first);
    if (second.body != nullptr) error -= second.body->displacement(second);
    return error;
}

ConstraintRow Island::row_of(const Constraint& constraint) {
    ConstraintRow row{.arms = {Vec4::Zero(), Vec4::Zero()},
                      .error = Vec4::Zero(),
                      .normal = constraint.normal,
                      .force = constraint.force,
                      .range = constraint.range,
                      .friction = constraint.friction,
                      .compliance = constraint.compliance,
                      .slop = constraint.slop,
                      .manifold = constraint.id.source};
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        if (anchor.body == nullptr) continue;
        const auto& body = static_cast<const RigidStep&>(*anchor.body);
        row.bodies[side] = body.seat;
        row.arms[side] = anchor.position - body.pose().position;
        row.error += (side == 0 ? 1.0 : -1.0) * body.free_way(anchor.position);
        row.rigid_compliance += body.inertial_compliance();
    }
    return row;
}

std::vector<RigidModel> Island::models() const {
    std::vector<RigidModel> all(members_.size());
    for (RigidStep* member : rigid_) all[member->seat] = member->model();
    parallel_for(soft_.size(), [&](std::size_t i) { all[soft_[i]->seat] = soft_[i]->model(); });
    return all;
}

SolverEffort Island::effort(double share) const {
    return {
        share * std::max(1.0, static_cast<double>(settings_->iterations) / Settings().iterations),
        is_crowded_, has_joints_};
}

bool Island::flies_freely() const {
    const Vec4 fall = 0.5 * time_step_ * settings_->gravity;
    const auto is_pushed = [](const RigidStep* member) { return member->is_pushed(); };
    return soft_.empty() && !has_joints_ &&
           (constraints.empty() || std::ranges::none_of(rigid_, is_pushed)) &&
           std::ranges::all_of(constraints, [&](const Constraint& own) {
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
    if (!soft_.empty()) return deform();
    kick();
    limit_energy();
}

// Only a spring's error is its force's to change. A stop that bore nothing keeps its gap.
void Island::settle(double most_energy) {
    for (Constraint& constraint : constraints) {
        constraint.curvature.setZero();
        if (constraint.compliance == 0.0 && (!constraint.is_unilateral() || constraint.pushes()))
            constraint.offset.setZero();
    }
    kick();
    double energy = 0.0;
    for (RigidStep* member : rigid_) {
        member->set_velocity(member->kicked_velocity());
        energy += member->kinetic_energy();
    }
    if (!std::isfinite(energy)) return;
    for (RigidStep* member : rigid_) {
        if (energy > most_energy)
            member->set_velocity(std::sqrt(std::max(0.0, most_energy) / energy) *
                                 member->velocity());
        member->piece().pose = member->pose();
    }
}

double Island::available_energy() const {
    double energy = 0.0;
    for (const RigidStep* member : rigid_)
        energy += member->kinetic_energy() +
                  member->weight_work(member->displacement({.position = member->pose().position}));
    for (const Constraint& own : constraints) {
        const Vec4 way = own.yields() ? Vec4(error_of(own) - own.still_error(time_step_))
                                      : Vec4(-time_step_ * own.drift);
        energy += own.force.dot(way);
    }
    return energy;
}

void Island::kick() {
    std::vector<RigidModel> bodies = models();
    std::vector<ConstraintRow> rows;
    rows.reserve(constraints.size());
    for (const Constraint& constraint : constraints) {
        ConstraintRow& row = rows.emplace_back(row_of(constraint));
        row.error += constraint.still_error(time_step_);
        row.error -= constraint.held_gap() * row.normal;
    }
    solve_constraints(bodies, rows, effort(1.0));

    for (std::size_t i = 0; i < rows.size(); ++i) constraints[i].force = rows[i].force;
    for (RigidStep* member : rigid_) member->correction = bodies[member->seat].motion;
}

Island::RigidEnergies Island::rigid_energies() const {
    RigidEnergies sum{};
    for (const RigidStep* member : rigid_) {
        const Vec10 kicked = member->kicked_velocity();
        const Vec10 momentum = member->momentum(kicked);
        sum.before += member->velocity().dot(member->momentum(member->velocity()));
        sum.after += kicked.dot(momentum);
        sum.fall += time_step_ * member->gravity().dot(momentum.head<4>());
    }
    return sum;
}

bool Island::does_work(const Constraint& constraint) {
    return constraint.is_equality() || constraint.is_joint || !constraint.drift.isZero(0.0);
}

// The exact answer gains no energy, but one that is short of it may. Slowing all the members alike
// keeps the contacts from closing.
void Island::limit_energy() {
    if (std::ranges::any_of(constraints, does_work)) return;
    const auto [before, after, fall] = rigid_energies();
    if (after - 2.0 * fall <= (1.0 + 1e-9) * before) return;
    slow_down((fall + std::sqrt(fall * fall + after * before)) / after);
}

void Island::slow_down(double share) {
    for (SoftStep* member : soft_) member->slow_down(share);
    for (RigidStep* member : rigid_)
        member->correction -= (1.0 - share) * time_step_ * member->kicked_velocity();
}

void Island::separate() {
    const auto is_deep = [](const Constraint& own) {
        return own.gap() < -2.0 * own.slop && own.is_rigid() && own.is_unilateral();
    };
    if (std::ranges::none_of(constraints, is_deep)) return;

    std::vector<ConstraintRow> rows;
    double asked = 0.0;
    const double share = kSeparatedShare * time_step_ / settings_->time_step;
    for (const Constraint& constraint : constraints) {
        if (!constraint.is_rigid() || constraint.yields()) continue;
        const double gap =
            constraint.is_unilateral()
                ? std::max(constraint.normal.dot(error_of(constraint)), constraint.gap())
                : 0.0;
        ConstraintRow& row = rows.emplace_back(row_of(constraint));
        row.error = (gap > 0.0 ? gap : share * std::min(0.0, gap + row.slop)) * row.normal;
        asked = std::max(asked, -row.error.dot(row.normal));
        row.force.setZero();
        row.friction = 0.0;
    }
    if (asked == 0.0) return;
    std::vector<RigidModel> bodies = models();
    for (RigidModel& model : bodies) {
        model.motion = Vec10::Zero();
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
