// The part of an island's step that gives contacts their restitution.

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"
#include "dynamics/island.h"

namespace choron {
namespace {

/// A constraint on its pieces as wholes, with its anchors' relative velocity before the step and
/// after.
struct WholeRow {
    ConstraintRow row;
    Vec4 before;
    Vec4 after;
};

WholeRow whole_row(const Constraint& own, std::span<const SolverBody::Passage> passages) {
    ConstraintRow row{.arms = {Vec4::Zero(), Vec4::Zero()},
                      .error = Vec4::Zero(),
                      .normal = own.normal,
                      .force = Vec4::Zero(),
                      .range = own.range,
                      .friction = own.friction,
                      .slop = own.slop,
                      .manifold = own.id.source};
    Vec4 before = own.drift;
    Vec4 after = own.drift;
    for (const int side : {0, 1}) {
        const Anchor& anchor = own.anchors[side];
        if (anchor.body == nullptr) continue;
        const SolverBody::Passage& passage = passages[anchor.body->seat];
        row.bodies[side] = anchor.body->seat;
        row.arms[side] = anchor.position - passage.centre;
        row.rigid_compliance += 1.0 / passage.model.mass;
        const double sign = side == 0 ? 1.0 : -1.0;
        before += sign * rigid_jacobian(row.arms[side]) * passage.before;
        after += sign * rigid_jacobian(row.arms[side]) * passage.after;
    }
    return {row, before, after};
}

}  // namespace

double Island::slowest_bounce(const Constraint& constraint) const {
    const double h = settings_->time_step;
    return std::max(kSlowestBounce * h * settings_->gravity.norm(), constraint.slop / h);
}

double Island::time_to_impact() const {
    double earliest = time_step_;
    for (const Constraint& own : constraints) {
        if (!own.is_unilateral() || !own.is_rigid()) continue;
        const double speed = -own.normal.dot(velocity_of(own));
        if (speed <= slowest_bounce(own) || own.gap() <= own.slop) continue;
        const double way = own.gap() - 0.01 * own.slop;
        const double pull =
            own.anchors[1].body == nullptr ? -own.normal.dot(settings_->gravity) : 0.0;
        const double squared = speed * speed + 2.0 * pull * way;
        if (squared > 0.0) earliest = std::min(earliest, 2.0 * way / (speed + std::sqrt(squared)));
    }
    return earliest;
}

// Newton's law, v+ . n >= -e v- . n, at all the touching points at once. With friction that can
// gain energy, as Kane noticed. The impulses are then scaled down until it does not.
bool Island::resolve_impacts(bool can_wait) {
    const auto touches = [&](const Constraint& own, double speed) {
        const double share = can_wait ? kImpactGap : 0.5;
        return !own.is_unilateral() ||
               own.gap() <= own.slop + share * settings_->time_step * std::max(0.0, speed);
    };
    const auto strikes = [&](const Constraint& own) {
        if (!own.is_rigid() || !own.is_unilateral() || (!can_wait && own.restitution == 0.0))
            return false;
        const double speed = -own.normal.dot(velocity_of(own));
        return speed > slowest_bounce(own) && touches(own, speed);
    };
    if (std::ranges::none_of(constraints, strikes)) return false;

    std::vector<ConstraintRow> rows;
    std::vector<Constraint*> sources;
    for (Constraint& own : constraints) {
        if (!own.is_rigid() || own.yields()) continue;
        const Vec4 velocity = velocity_of(own);
        const double speed = -own.normal.dot(velocity);
        if (!touches(own, speed)) continue;
        const double leaving = speed > slowest_bounce(own) ? own.restitution * speed : 0.0;
        ConstraintRow& row = rows.emplace_back(row_of(own));
        row.force.setZero();
        row.error = time_step_ * (velocity - leaving * own.normal);
        sources.push_back(&own);
    }
    std::vector<RigidModel> bodies = models();
    for (RigidModel& model : bodies) {
        model.motion = Vec10::Zero();
        model.fall = 0.0;
    }
    solve_constraints(bodies, rows, effort(0.5));

    double slope = 0.0;
    double curvature = 0.0;
    const double kick_time = rigid_.front()->kick_time();
    for (std::size_t i = 0; i < rows.size(); ++i)
        slope += kick_time * rows[i].force.dot(sources[i]->drift);
    for (const RigidStep* member : rigid_) {
        const Vec10 change = bodies[member->seat].motion / time_step_;
        slope += member->velocity().dot(member->momentum(change));
        curvature += change.dot(member->momentum(change));
    }
    if (!(curvature > 0.0)) return false;
    const double share = std::clamp(-2.0 * slope / curvature, 0.0, 1.0);
    for (std::size_t i = 0; i < rows.size(); ++i)
        sources[i]->blow = share * kick_time * rows[i].force;
    for (RigidStep* member : rigid_)
        member->set_velocity(member->velocity() + share / time_step_ * bodies[member->seat].motion);
    return share > 0.0;
}

// The same law for the pieces' motions as wholes, between the speeds before the step and after it.
void Island::rebound() {
    const auto is_hard = [](const Anchor& own) {
        return own.body == nullptr || !own.body->is_soft() ||
               static_cast<const SoftStep*>(own.body)->system().is_hard();
    };
    const auto is_elastic = [&](const Constraint& own) {
        return own.restitution > 0.0 && !own.is_rigid() && own.pushes() &&
               own.anchors[0].body != own.anchors[1].body &&
               std::ranges::all_of(own.anchors, is_hard);
    };
    if (soft_.empty() || std::ranges::none_of(constraints, is_elastic)) return;

    std::vector<SolverBody::Passage> passages;
    std::vector<RigidModel> bodies;
    bodies.reserve(members_.size());
    for (SolverBody* member : members_)
        bodies.push_back(passages.emplace_back(member->passage()).model);
    std::vector<ConstraintRow> rows;
    bool strikes = false;
    for (const Constraint& own : constraints) {
        if (own.yields() || own.anchors[0].body == own.anchors[1].body ||
            (own.is_unilateral() && !own.pushes()))
            continue;
        const auto [its_row, before, after] = whole_row(own, passages);
        ConstraintRow& row = rows.emplace_back(its_row);
        const double speed = -own.normal.dot(before);
        const bool is_blow = is_elastic(own) && speed > slowest_bounce(own);
        strikes |= is_blow;
        if (is_blow) row.error = time_step_ * (after - own.restitution * speed * own.normal);
    }
    if (!strikes) return;
    solve_constraints(bodies, rows, effort(0.5));

    double slope = 0.0;
    double curvature = 0.0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Vec10 change = bodies[i].motion / time_step_;
        Vec10 impulse;
        impulse << bodies[i].mass * change.head<4>(), bodies[i].inertia * change.tail<6>();
        slope += passages[i].after.dot(impulse);
        curvature += change.dot(impulse);
    }
    if (!(curvature > 0.0)) return;
    double spare = -energy_change().gain;
    for (const Constraint& own : constraints) spare -= 2.0 * time_step_ * own.force.dot(own.drift);
    const double share =
        std::min(1.0, (std::sqrt(slope * slope + 2.0 * curvature * std::max(0.0, spare)) - slope) /
                          curvature);
    for (SolverBody* member : members_)
        member->rebound = share / time_step_ * bodies[member->seat].motion;
}

}  // namespace choron
