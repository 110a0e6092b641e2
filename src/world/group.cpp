#include "world/group.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/disjoint_sets.h"
#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "world/constraints.h"

namespace choron {
namespace {

/// A group may take as many substeps as make this many for all its members and their pairs, up to
/// the second number.
constexpr int kSubstepBudget = 320;
constexpr int kMostSubsteps = 32;

/// Where more pieces than this are awake, they share what so many would get.
constexpr int kCrowd = 64;

/// The constraints of so many pairs are worth a thread.
constexpr int kPairsAtOnce = 32;

/// A blow can start another at once. A substep follows so many.
constexpr int kMostImpacts = 4;

}  // namespace

void Group::add_member(int proxy, SoftStep* soft, int neighbourhood) {
    Proxy& own = collision_.proxies[proxy];
    RigidStep* const rigid = soft != nullptr
                                 ? nullptr
                                 : &rigid_steps_.emplace_back(*own.body, *own.piece, own.inertia(),
                                                              state_.settings.gravity);
    members_.push_back({proxy, neighbourhood,
                        soft != nullptr ? static_cast<SolverBody*>(soft) : rigid, rigid,
                        collision_.colliders[proxy].box});
    has_soft_members_ |= soft != nullptr;
    for (const int other : collision_.unbounded) add_neighbours(proxy, other, nullptr);
    if (soft != nullptr && state_.settings.contact) add_neighbours(proxy, proxy, nullptr);
}

void Group::add_neighbours(int first, int second, Vec4* axis) {
    if (!excluded_.contains(std::minmax(first, second)))
        neighbours_.push_back({first, second, axis});
}

const Group::Member* Group::member_of(int collider) const {
    return seats_[collider].group == number_ ? &members_[seats_[collider].member] : nullptr;
}

const Collider& Group::collider(int index) {
    const Collider& usual = collision_.colliders[index];
    if (seats_[index].group == number_ || (usual.velocity.isZero(0.0) && usual.spin.isZero(0.0)))
        return usual;
    const auto [entry, is_new] = moving_obstacles_.try_emplace(index, usual);
    if (!is_new) return entry->second;
    const double time = state_.settings.time_step - time_left_;
    if (collision_.is_proxy(index)) {
        const RigidPose pose = collision_.proxies[index].piece->pose.value_or(RigidPose());
        entry->second = collision_.collider_of(index, pose.coasted(time));
    } else {
        entry->second.centre += time * usual.velocity;
    }
    entry->second.sweep(time_step_, 0.0);
    return entry->second;
}

void Group::step(int awake, GpuSolver* gpu) {
    gpu_ = has_soft_members_ ? gpu : nullptr;
    clock_.restart();
    const std::size_t pairs = neighbours_.size() - members_.size() * collision_.unbounded.size();
    const int affordable = kSubstepBudget * kCrowd / std::max(kCrowd, awake) /
                           static_cast<int>(members_.size() + pairs);
    is_crowded_ = awake > kCrowd;
    is_thorough_ = affordable >= 2;
    int budget = has_soft_members_ ? 1 : std::clamp(affordable, 1, kMostSubsteps);
    for (time_left_ = state_.settings.time_step; time_left_ > 0.0; --budget)
        time_left_ -= substep(budget);
    for (JointInGroup& own : joints_) own.step.finish();
    show_impacts();
    update_sleep();
    // A heap has so many points that freeing them is worth threads too.
    for_each_range(std::ssize(pairs_), kPairsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) pairs_[i] = {};
    });
    clock_.end(StepStage::kFinish);
}

// A substep ends at the next impact, so that a bounce leaves from the surface; or before a piece
// has turned so far that its contacts are no longer right.
double Group::substep(int budget) {
    const bool can_wait = budget > 1;
    const auto start = [&](double time_step) {
        begin(time_step);
        collide();
        if (has_soft_members_) begin_stages();
        attachments_ = make_attachments(state_.settings.time_step - time_left_);
        form_islands();
    };
    start(turn_limit(budget));
    for (int i = 0; i < (can_wait ? kMostImpacts : 1) && resolve_impacts(can_wait); ++i) {
        if (can_wait) start(turn_limit(budget));
    }
    if (can_wait && time_left_ < (budget - 1) * time_step_ * (1.0 + 1e-9)) {
        double time = time_step_;
        for (const Island& island : islands_) time = std::min(time, island.time_to_impact());
        if (time < time_step_) shorten(std::max(time, 1e-6 * time_step_));
    }
    if (gpu_ != nullptr && gpu_->has_run()) look_again();  // the second stage has no other chance
    solve();
    if (has_soft_members_) check_stages();

    const double turn = can_wait ? largest_turn() : 0.0;
    if (const double shorter =
            std::max(time_step_ * kLargestSubstepTurn / turn, time_left_ / budget);
        shorter < time_step_ / 2.0) {
        shorten(shorter);
        solve();
    }
    if (!attachments_.empty()) close_joints(std::min(time_step_, time_left_ / budget));
    finish();
    return time_step_;
}

/// That the solved substep gives a rigid piece whose turn matters, or a rope or a spring.
double Group::largest_turn() const {
    double turn = 0.0;
    for (const Member& member : members_) {
        if ((member.has_joint || collision_.colliders[member.proxy].type != Collider::kBall) &&
            !member.rigid->is_ballistic)
            turn = std::max(turn, time_step_ * member.rigid->kicked_velocity().tail<6>().norm());
    }
    for (const Attachment& attachment : attachments_) {
        if (attachment.joint != nullptr) turn = std::max(turn, attachment.joint->swing());
    }
    return turn;
}

double Group::turn_limit(int budget) {
    if (budget <= 1) return time_left_;
    begin(time_left_);
    find_new_neighbours();
    double rate = 0.0;
    for (const auto& [first, second, axis] : neighbours_) {
        const Collider& a = collider(first);
        const Collider& b = collider(second);
        const double own = std::max(a.turn_rate, b.turn_rate);
        if (own > rate && own * time_left_ > kLargestSubstepTurn && may_touch(a, b)) rate = own;
    }
    const double count =
        std::clamp<double>(std::ceil(rate * time_left_ / kLargestSubstepTurn), 1.0, budget);
    return time_left_ / count;
}

void Group::begin(double time_step) {
    time_step_ = time_step;
    moving_obstacles_.clear();
    pairs_.clear();
    pair_colliders_.clear();
    is_paired_.clear();
    for (Member& member : members_) {
        member.stray = 0.0;
        member.is_new = true;
        if (member.rigid == nullptr) continue;
        member.rigid->begin(time_step);
        sweep(member);
    }
}

/// The contacts that were found for a longer substep serve this one too.
void Group::shorten(double time_step) {
    time_step_ = time_step;
    for (Member& member : members_) {
        if (member.rigid == nullptr) continue;
        member.rigid->begin(time_step);
        sweep(member);
    }
    attachments_ = make_attachments(state_.settings.time_step - time_left_);
    form_islands();
}

DisjointSets::Labels Group::find_islands() const {
    DisjointSets joined(static_cast<int>(members_.size()));
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        const auto [first, second] = pair_colliders_[i];
        if (!pairs_[i].points.empty() && member_of(second) != nullptr)
            joined.join(seats_[first].member, seats_[second].member);
    }
    for (const JointInGroup& own : joints_) {
        if (!own.step.joint().is_broken) joined.join(own.members[0], own.members[1]);
    }
    return joined.labels();
}

void Group::form_islands() {
    DisjointSets::Labels labels = find_islands();
    island_of_ = std::move(labels.of_item);
    islands_.assign(labels.count, Island(state_.settings, time_step_, is_crowded_));
    if (has_soft_members_) agree_on_stages();
    for (std::size_t i = 0; i < members_.size(); ++i)
        islands_[island_of_[i]].add(*members_[i].body);
    add_attachments(attachments_,
                    [&](int member) -> Island& { return islands_[island_of_[member]]; });
    if (has_soft_members_) relinearise_among_soft();
    watching_pairs_.assign(has_soft_members_ ? islands_.size() : 0, {});
    std::vector<std::size_t> sizes(islands_.size());
    std::ranges::transform(islands_, sizes.begin(),
                           [](const Island& own) { return own.constraints.size(); });
    std::vector<std::size_t> places(pairs_.size());
    for (int i = 0; i < std::ssize(pairs_); ++i) {
        const int island = island_of_pair(i);
        places[i] = sizes[island];
        if (!islands_[island].is_idle) sizes[island] += pairs_[i].points.size();
        if (pairs_[i].first->surface != nullptr && pairs_[i].second->type == Collider::kHalfSpace)
            watching_pairs_[island].push_back(i);
    }
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        if (has_soft_members_) islands_[i].constraints.reserve(sizes[i] + sizes[i] / 4);
        islands_[i].constraints.resize(sizes[i]);
    }
    for_each_range(std::ssize(pairs_), kPairsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (auto i = static_cast<int>(first); i < end; ++i) write_constraints(i, 0, places[i]);
    });
    for (Island& island : islands_) {
        if (!island.is_idle) island.begin();
    }
}

/// For a pair's points from this one on.
void Group::add_constraints(int pair, std::size_t from) {
    std::vector<Constraint>& all = islands_[island_of_pair(pair)].constraints;
    const std::size_t place = all.size();
    all.resize(place + pairs_[pair].points.size() - from);
    write_constraints(pair, from, place);
}

void Group::write_constraints(int pair, std::size_t from, std::size_t place) {
    const std::vector<ContactPoint>& points = pairs_[pair].points;
    Island& island = islands_[island_of_pair(pair)];
    if (from == points.size() || island.is_idle) return;
    std::array<const Body*, 2> owners{};
    std::array<SolverBody*, 2> bodies{};
    for (const int side : {0, 1}) {
        const int index = pair_colliders_[pair][side];
        if (collision_.is_proxy(index)) owners[side] = collision_.proxies[index].body;
        if (const Member* member = member_of(index)) bodies[side] = member->body;
    }
    const ContactTerms terms(pairs_[pair], owners, bodies, state_.settings);
    for (std::size_t i = from; i < points.size(); ++i) {
        Constraint& own = island.constraints[place++] = terms.constraint(pairs_[pair], points[i]);
        own.id = {pair, static_cast<int>(i)};
        // An overlap is put right over the whole step.
        if (is_in_first_stage_)
            own.offset -= (1.0 - kStageShare) * std::min(0.0, own.gap()) * own.normal;
    }
}

void Group::keep_forces() {
    for (const Island& island : islands_) {
        for_each_of(island.constraints, [&](const Constraint& own) {
            const auto [source, index] = own.id;
            if (source >= 0) pairs_[source].points[index].force = own.force;
        });
    }
    for (Attachment& attachment : attachments_)
        std::ranges::copy(constraints_of(attachment), attachment.constraints.begin());
}

bool Group::resolve_impacts(bool can_wait) {
    std::vector<Vec10> velocities;
    velocities.reserve(rigid_steps_.size());
    for (const RigidStep& own : rigid_steps_) velocities.push_back(own.velocity());
    const auto strike = [&] {
        return std::ranges::count_if(
                   islands_, [&](Island& own) { return own.resolve_impacts(can_wait); }) > 0;
    };
    bool has_struck = strike();
    for (; has_struck && break_under_blow(); has_struck = strike()) {
        for (std::size_t i = 0; i < velocities.size(); ++i)
            rigid_steps_[i].set_velocity(velocities[i]);
        form_islands();
    }
    if (has_struck) keep_blows(can_wait);
    clock_.end(StepStage::kSolve);
    return has_struck;
}

void Group::keep_blows(bool are_shown) {
    for (const Attachment& attachment : attachments_) {
        if (attachment.joint != nullptr) attachment.joint->bear_blow(constraints_of(attachment));
    }
    for (const Island& island : islands_) {
        for (const Constraint& own : island.constraints) {
            if (!are_shown || own.id.source < 0 || own.blow.dot(own.normal) <= 0.0) continue;
            const ContactPair& pair = pairs_[own.id.source];
            const ContactPoint& point = pair.points[own.id.index];
            impacts_.emplace_back(
                &own.anchors[0].body->piece(),
                CachedContact{pair.second->id, point.features, point.positions[0], point.normal});
        }
    }
}

void Group::solve() {
    for (unsigned i = 0; iterate(static_cast<int>(i)); ++i) {
        clock_.end(StepStage::kSolve);
        if (i == 0 || i == (has_soft_members_ ? 2U : 1U) || (i > 8 && std::has_single_bit(i)))
            look_again();
        if (has_soft_members_) relinearise_among_soft();
    }
}

/// Returns false if no island had a use for it. For those on the GPU it is a whole run.
bool Group::iterate(int iteration) {
    const bool has_run = gpu_ != nullptr && run_on_gpu();
    std::vector<std::size_t> busy;
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        if (!is_on_gpu(islands_[i]) && islands_[i].wants(iteration)) busy.push_back(i);
    }
    parallel_for(busy.size(), [&](std::size_t i) {
        Island& island = islands_[busy[i]];
        island.find_directions();
        if (has_soft_members_) watch_half_spaces(busy[i]);
        island.advance();
    });
    return has_run || !busy.empty();
}

/// The search of a mesh is told how deep the last step left it.
void Group::keep_overlaps() {
    for (const Island& island : islands_) {
        for_each_of(island.constraints, [&](const Constraint& own) {
            if (own.id.source < 0 || !own.pushes()) return;
            const ContactPair& pair = pairs_[own.id.source];
            if (pair.second->type == Collider::kHalfSpace ||
                (pair.first->type == Collider::kConvex && pair.second->type == Collider::kConvex))
                return;
            double& overlap = pairs_[own.id.source].points[own.id.index].overlap;
            overlap = std::max(0.0, overlap - own.normal.dot(island.error_of(own)));
        });
    }
}

void Group::finish() {
    parallel_for(islands_.size(), [&](std::size_t i) {
        islands_[i].separate();
        islands_[i].limit_soft_energy();
        islands_[i].rebound();
    });
    clock_.end(StepStage::kSolve);
    keep_forces();
    if (has_soft_members_) average_forces();
    keep_overlaps();
    for (Island& island : islands_) island.fly_freely();

    // The forces converge slowly under a flat sheet, and under a sliver that bears a heavy piece.
    for_each_member([&](std::size_t i) {
        const Member& member = members_[i];
        Piece& piece = member.body->piece();
        if (member.rigid != nullptr || (!piece.solid->is_sheet() && member.soft().is_alone()))
            return member.body->finish();
        Points x = member.soft().positions();
        for (const int pair : watching_pairs_[island_of_[i]]) {
            if (pair_colliders_[pair][0] == member.proxy) pairs_[pair].lift_out(x, time_step_);
        }
        member.body->finish();
        if (!member.body->diverged()) piece.x = std::move(x);
    });
    remember();
    settle();
    clock_.end(StepStage::kFinish);
}

bool Group::has_diverged() const {
    return std::ranges::any_of(members_, [](const Member& own) { return own.body->diverged(); });
}

}  // namespace choron
