#include "dynamics/soft_constraint_solver.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "dynamics/gauss_seidel.h"
#include "dynamics/rigid_step.h"
#include "dynamics/soft_step.h"

namespace choron {
namespace {

/// Where sweeps converge slowly, an island gets as many as make this many updates.
constexpr int kSoftUpdateBudget = 6000;
constexpr int kLeastSoftSweeps = 4;
constexpr int kMostSoftSweeps = 40;

/// Rows that have not pushed are looked at in only one of so many.
constexpr int kIdleInterval = 3;

FloatBivector packed(const Bivector& w) {
    return {to_floats({w[kXY], w[kYZ], w[kZW], -w[kXW]}),
            to_floats({w[kXZ], w[kYW], -w[kXZ], -w[kYW]})};
}

Bivector unpacked(const FloatBivector& w) {
    return (Bivector() << w.next[0], w.opposite[0], -w.next[3], w.next[1], w.opposite[1], w.next[2])
        .finished();
}

}  // namespace

Vec4 free_error(const Constraint& constraint, double time_step) {
    Vec4 error = constraint.still_error(time_step);
    if (constraint.is_rigid()) error -= constraint.held_gap() * constraint.normal;
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        if (anchor.body != nullptr && !anchor.body->is_soft())
            error += (side == 0 ? 1.0 : -1.0) *
                     static_cast<const RigidStep*>(anchor.body)->free_way(anchor.position);
    }
    return error;
}

[[gnu::always_inline]] inline FloatBivector SoftConstraintSolver::Body::turn_under(
    Float4 arm, Float4 force) const {
    const auto [next, opposite] = wedge(arm, force);
    const auto sum = [&, next = next, opposite = opposite](Float4 FloatBivector::* part) {
        return (mobility[0].*part * next[0] + mobility[1].*part * next[1]) +
               (mobility[2].*part * next[2] + mobility[3].*part * next[3]) +
               (mobility[4].*part * opposite[0] + mobility[5].*part * opposite[1]);
    };
    return {sum(&FloatBivector::next), sum(&FloatBivector::opposite)};
}

[[gnu::always_inline]] inline void SoftConstraintSolver::Body::push(Float4 arm, Float4 force) {
    const FloatBivector more = turn_under(arm, force);
    shift += inverse_mass * force;
    turn = {turn.next + more.next, turn.opposite + more.opposite};
}

void SoftConstraintSolver::Body::set(const RigidModel& model) {
    const Mat6& M = model.mobility;
    inverse_mass = static_cast<float>(1.0 / model.mass);
    mobility = {packed(M.col(kXY)),  packed(M.col(kYZ)), packed(M.col(kZW)),
                packed(-M.col(kXW)), packed(M.col(kXZ)), packed(M.col(kYW))};
    const Mat4 Q = turning_spread(M);
    for (int i = 0; i < 4; ++i) spread.columns[i] = to_floats(Q.col(i));
    shift = to_floats(model.motion.head<4>());
    turn = packed(model.motion.tail<6>());
}

void SoftConstraintSolver::aim(std::span<SolverBody* const> members,
                               std::span<const RigidModel> models) {
    const bool is_first = bodies_.empty();
    bodies_.resize(members.size() + 1);
    int vertices = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
        Body& body = bodies_[i];
        if (!members[i]->is_soft()) {
            body.origin = static_cast<const RigidStep*>(members[i])->pose().position;
            has_rigid_members_ = true;
            continue;
        }
        const SoftStep::Aim aim = static_cast<const SoftStep*>(members[i])->aim();
        const Points& start = members[i]->piece().x();
        if (is_first) body.origin = aim.centre;
        body.centre = to_floats(aim.centre - body.origin);
        body.softness = static_cast<float>(aim.softness);
        body.first_vertex = vertices;
        body.vertex_count = static_cast<int>(start.cols());
        vertices += body.vertex_count;
    }
    moves_.resize(vertices);
    compliances_.resize(vertices);
    parallel_for(members.size(), [&](std::size_t i) {
        bodies_[i].set(models[i]);
        if (!members[i]->is_soft()) return;
        const SoftStep::Aim aim = static_cast<const SoftStep*>(members[i])->aim();
        const Points& start = members[i]->piece().x();
        for_each_point(start.cols(), [&, first = bodies_[i].first_vertex](Eigen::Index vertex) {
            moves_[first + vertex] = to_floats(aim.positions.col(vertex) - start.col(vertex));
            compliances_[first + vertex] =
                static_cast<float>(aim.softness * aim.compliances[vertex]);
        });
    });
}

void SoftConstraintSolver::add_rows(std::span<const Constraint> constraints, double time_step) {
    const auto known = static_cast<int>(rows_.size());
    if (known == 0) rows_.reserve(constraints.size() + constraints.size() / 4);
    auto terms = static_cast<int>(terms_.size());
    std::vector<int> live;
    for (int i = known; i < std::ssize(constraints); ++i) {
        const Constraint& own = constraints[i];
        const int middle = terms + static_cast<int>(own.anchors[0].point.terms.size());
        const int end = middle + static_cast<int>(own.anchors[1].point.terms.size());
        rows_.emplace_back().terms = {std::exchange(terms, end), middle, end};
        const bool is_lasting = own.is_equality() || own.is_joint;
        has_equalities_ |= is_lasting;
        (is_lasting || !own.force.isZero(0.0) ? live : idle_).push_back(i);
    }
    terms_.resize(terms);
    for_each_range(std::ssize(rows_) - known, kItemsAtOnce,
                   [&](std::ptrdiff_t first, std::ptrdiff_t end) {
                       for (auto i = known + first; i < known + end; ++i)
                           write_row(constraints[i], time_step, rows_[i]);
                   });
    if (known == 0) schedule_ = SweepSchedule(world(), static_cast<int>(live.size()));
    for (const int row : live) bring_to_life(row);
}

/// The row has its place among the terms.
void SoftConstraintSolver::write_row(const Constraint& constraint, double time_step, Row& row) {
    row.normal = to_floats(constraint.normal);
    row.force = to_floats(constraint.force);
    row.friction = constraint.is_equality() ? -1.0F : static_cast<float>(constraint.friction);
    row.least = static_cast<float>(constraint.range.least);
    row.most = static_cast<float>(constraint.range.most);
    row.compliance = static_cast<float>(constraint.compliance);
    row.inverse_slop = static_cast<float>(1.0 / constraint.slop);
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        const double sign = side == 0 ? 1.0 : -1.0;
        row.owners[side] = anchor.body != nullptr ? anchor.body->seat : world();
        row.bodies[side] =
            anchor.body != constraint.anchors[1 - side].body ? row.owners[side] : world();
        if (anchor.body == nullptr) continue;
        const Body& body = bodies_[row.owners[side]];
        row.arms[side] = row.positions[side] = to_floats(anchor.position - body.origin);
        if (body.vertex_count == 0) continue;
        float shared = 0.0F;
        for (int place = row.terms[side]; const auto [vertex, share] : anchor.point.terms) {
            const Term term{body.first_vertex + vertex, static_cast<float>(sign * share)};
            shared += term.weight * term.weight * compliances_[term.vertex];
            terms_[place++] = term;
        }
        row.shared[side] = shared / body.softness;
        row.unshared[side] = static_cast<float>(anchor.unshared_compliance(row.shared[side]));
    }
    row.error = row.offset = to_floats(free_error(constraint, time_step));
}

void SoftConstraintSolver::bring_to_life(int row) {
    const auto [first, second] = rows_[row].owners;
    live_.push_back(row);
    schedule_.add(row, first, second == world() ? first : second);
}

// Across the normal one stiffness serves all directions. It is under 2 / (largest eigenvalue).
void SoftConstraintSolver::prepare(Row& row) const {
    float unshared = 0.0F;
    float own = 0.0F;
    float trace = 0.0F;
    Float4 response{};
    for (const int side : {0, 1}) {
        const Body& owner = bodies_[row.owners[side]];
        unshared += owner.softness * row.unshared[side];
        own += owner.softness * row.shared[side];
        if (owner.inverse_mass == 0.0F || row.bodies[side] != row.owners[side]) continue;
        Float4 move{};
        for (int i = row.terms[side]; i < row.terms[side + 1]; ++i)
            move += terms_[i].weight * moves_[terms_[i].vertex];
        const Float4 arm = row.positions[side] + (side == 0 ? move : -move) - owner.centre;
        row.arms[side] = arm;
        own += owner.inverse_mass;
        response += owner.turn_under(arm, row.normal) * arm;
        trace += dot(arm, owner.spread * arm);
    }
    row.own_compliance = row.compliance + unshared;
    row.error = row.offset - unshared * row.force;
    row.normal_force = dot(row.force, row.normal);
    row.friction_force = row.force - row.normal_force * row.normal;
    const float along = dot(row.normal, response);
    row.slip_by_normal_force = response - along * row.normal;
    row.normal_stiffness = 1.0F / (row.own_compliance + own + along);
    row.slip_stiffness = 1.0F / (row.own_compliance + own + 0.6F * (trace - along));
}

// A rigid member's motion follows from its forces.
void SoftConstraintSolver::load_rigid_members(std::span<const RigidModel> models) {
    std::vector<Vec10> loads(bodies_.size(), Vec10::Zero());
    std::vector<double> pushes(bodies_.size());
    for (const int index : live_) {
        const Row& row = rows_[index];
        for (const int side : {0, 1}) {
            loads[row.bodies[side]] +=
                wrench(to_doubles(row.arms[side]), to_doubles(side == 0 ? row.force : -row.force));
            pushes[row.bodies[side]] += dot(row.force, row.normal) / 2.0;
        }
    }
    const double heaviest = std::ranges::max_element(models, {}, &RigidModel::mass)->mass;
    for (std::size_t i = 0; i < models.size(); ++i) {
        if (bodies_[i].vertex_count > 0) continue;
        RigidModel model = models[i];
        const double boost = model.boost_under(pushes[i], heaviest);
        model.motion += (model.motion_under(loads[i]) - model.motion) / boost;
        model.mass *= boost;
        model.mobility /= boost;
        bodies_[i].set(model);
    }
}

[[gnu::always_inline]] inline Float4 SoftConstraintSolver::error_of(const Row& row) const {
    Float4 local = row.error;
    for (int i = row.terms[0]; i < row.terms[2]; ++i)
        local += terms_[i].weight * moves_[terms_[i].vertex];
    return local + (bodies_[row.bodies[0]].motion_at(row.arms[0]) -
                    bodies_[row.bodies[1]].motion_at(row.arms[1]));
}

/// Returns how deep the worst of them is.
float SoftConstraintSolver::prepare_live_rows() {
    std::vector<float> depths(live_.size() + 1);
    for_each_range(std::ssize(live_), kItemsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) {
            Row& row = rows_[live_[i]];
            prepare(row);
            depths[i] = -dot(row.normal, error_of(row));
        }
    });
    return std::ranges::max(depths);
}

/// Returns the square of its correction, in slops.
float SoftConstraintSolver::update(Row& row) {
    const Float4 error = error_of(row);
    const float height = dot(row.normal, error);
    const float normal_force = std::min(
        row.most, std::max(row.least, row.normal_force -
                                          row.normal_stiffness *
                                              (height + row.own_compliance * row.normal_force)));
    const bool is_contact = row.friction >= 0.0F;
    if (is_contact && normal_force == 0.0F && row.normal_force == 0.0F) return 0.0F;

    const float more = normal_force - row.normal_force;
    const Float4 slip = error - height * row.normal + more * row.slip_by_normal_force +
                        row.own_compliance * row.friction_force;
    Float4 friction_force = row.friction_force - row.slip_stiffness * slip;
    const float limit = row.friction * normal_force;
    if (const float squared = dot(friction_force, friction_force);
        is_contact && squared > limit * limit)
        friction_force *= limit / std::sqrt(squared);
    const Float4 change = more * row.normal + (friction_force - row.friction_force);
    row.normal_force = normal_force;
    row.friction_force = friction_force;
    if (row.bodies[0] != world()) bodies_[row.bodies[0]].push(row.arms[0], change);
    if (Body& second = bodies_[row.bodies[1]]; second.inverse_mass > 0.0F)
        second.push(row.arms[1], -change);
    const Term* const terms = terms_.data();
    const float* const compliances = compliances_.data();
    Float4* const moves = moves_.data();
    for (int i = row.terms[0], last = row.terms[2]; i < last; ++i)
        moves[terms[i].vertex] += terms[i].weight * compliances[terms[i].vertex] * change;
    const Float4 correction = row.inverse_slop / row.normal_stiffness * change;
    return dot(correction, correction);
}

float SoftConstraintSolver::try_idle_rows() {
    const auto is_violated = [&](int row) {
        return dot(rows_[row].normal, error_of(rows_[row])) < 0.0F;
    };
    std::vector<int> violated;
    collect_over_ranges(std::ssize(idle_), kItemsAtOnce, violated,
                        [&](std::ptrdiff_t first, std::ptrdiff_t end, std::vector<int>& found) {
                            std::copy_if(idle_.begin() + first, idle_.begin() + end,
                                         std::back_inserter(found), is_violated);
                        });
    float worst = 0.0F;
    std::vector<int> woken;
    for (const int row : violated) {
        if (!is_violated(row)) continue;
        woken.push_back(row);
        bring_to_life(row);
        prepare(rows_[row]);
        worst = std::max(worst, update(rows_[row]));
    }
    if (!woken.empty())
        std::ranges::set_difference(std::exchange(idle_, {}), woken, std::back_inserter(idle_));
    return worst;
}

/// They are linearised again between iterations.
void SoftConstraintSolver::follow_joints(std::span<const Constraint> constraints,
                                         double time_step) {
    for (const int row : live_) {
        if (!constraints[row].is_joint) continue;
        rows_[row].normal = to_floats(constraints[row].normal);
        rows_[row].offset = to_floats(free_error(constraints[row], time_step));
    }
}

double SoftConstraintSolver::solve(std::span<SolverBody* const> members,
                                   std::span<RigidModel> models,
                                   std::span<const Constraint> constraints, double time_step) {
    aim(members, models);
    add_rows(constraints, time_step);
    if (has_equalities_) follow_joints(constraints, time_step);
    if (has_rigid_members_) load_rigid_members(models);
    const float violation = prepare_live_rows();

    constexpr auto kTolerance = static_cast<float>(kSolverTolerance * kSolverTolerance);
    const bool is_slow = has_rigid_members_ || has_equalities_ || masses_differ(models);
    const auto sweeps = [&] {
        const int affordable = kSoftUpdateBudget / std::max<int>(1, std::ssize(live_));
        return std::clamp<int>(is_slow ? affordable : 0, kLeastSoftSweeps, kMostSoftSweeps);
    };
    float worst = 0.0F;
    for (int sweep = 0; sweep < sweeps(); ++sweep) {
        const bool is_full = sweep % kIdleInterval == 0 || worst < kTolerance;
        worst = schedule_.sweep([&](int row) { return update(rows_[row]); });
        if (is_full) worst = std::max(worst, try_idle_rows());
        if (is_full && worst < kTolerance) break;
    }
    // Where they are left short of the answer, the floor has the last word.
    for (int pass = 0; pass < 2 && worst >= kTolerance; ++pass) {
        schedule_.sweep_within_parts(
            [&](int row) { return rows_[row].owners[1] == world() ? update(rows_[row]) : 0.0F; });
    }
    for (std::size_t i = 0; i < models.size(); ++i)
        models[i].motion << to_doubles(bodies_[i].shift), unpacked(bodies_[i].turn);
    return violation;
}

std::vector<SoftConstraintSolver::Change> SoftConstraintSolver::find_changes() {
    std::vector<Change> changes(world());
    changes_.assign(moves_.size(), Float4{});
    schedule_.sweep([&](int index) {
        const Row& row = rows_[index];
        const Float4 force = row.normal_force * row.normal + row.friction_force;
        const Float4 change = force - row.force;
        for (int i = row.terms[0]; i < row.terms[2]; ++i)
            changes_[terms_[i].vertex] += terms_[i].weight * change;
        const Vec4 exact = to_doubles(change);
        const double squared = exact.squaredNorm();
        const double size = to_doubles(force).norm();
        changes[row.owners[0]].own_work += row.compliance * squared;
        for (int side = 0; side < 2 && row.owners[side] != world(); ++side) {
            Change& own = changes[row.owners[side]];
            own.unshared_work += row.unshared[side] * squared;
            if (row.bodies[side] == world()) continue;
            own.pressure += size;
            if (has_rigid_members_) own.force += side == 0 ? exact : Vec4(-exact);
        }
        return 0.0F;
    });
    parallel_for(changes.size(), [&](std::size_t i) {
        if (!(changes[i].unshared_work > 0.0)) return;
        changes[i].on_vertices = points_from(bodies_[i].vertex_count, [&](Eigen::Index vertex) {
            return to_doubles(changes_[bodies_[i].first_vertex + vertex]);
        });
    });
    return changes;
}

void SoftConstraintSolver::commit(double part, std::span<Constraint> constraints) {
    for_each_of(live_, [&](int index) {
        Row& row = rows_[index];
        const Float4 force = row.normal_force * row.normal + row.friction_force;
        row.force =
            part == 1.0 ? force : row.force + static_cast<float>(part) * (force - row.force);
        constraints[index].force = to_doubles(row.force);
    });
}

}  // namespace choron
