// How a group finds its pairs, and has them collided.

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "world/group.h"

namespace choron {
namespace {

/// Threads take rigid pairs in batches.
constexpr std::size_t kPairsInBatch = 64;

}  // namespace

void Group::sweep(Member& member) {
    Collider& own = collision_.colliders[member.proxy];
    if (member.rigid != nullptr) own = collision_.collider_of(member.proxy, member.rigid->pose());
    own.is_dynamic = true;
    own.sweep(time_step_, member.stray + state_.settings.gravity.norm() * time_step_ * time_step_);
}

// The members of other groups were too far off to be reached, and are left to the next step.
void Group::find_new_neighbours() {
    if (!state_.settings.contact || collision_.proxies.size() == 1) return;
    std::vector<const Member*> escaped;
    std::vector<const Member*> outside;
    for (Member& member : members_) {
        const Collider& own = collision_.colliders[member.proxy];
        if (!member.searched.grown(kSlop * own.radius).holds(own.box)) {
            member.searched = member.searched.joined(own.box.grown(kFatMargin * own.radius));
            member.has_left_broad_phase = true;
            escaped.push_back(&member);
        }
        if (member.has_left_broad_phase) outside.push_back(&member);
    }

    std::vector<std::pair<int, int>> found;
    for (const Member* own : escaped) {
        const auto add = [&](int other, const Box& box) {
            if (other == own->proxy || !box.meets(own->searched)) return;
            auto& [first, second] = found.emplace_back(own->proxy, other);
            if (member_of(other) != nullptr && other < own->proxy) std::swap(first, second);
        };
        for (const Member* other : outside) add(other->proxy, other->searched);
        collision_.broad_phase.for_each_meeting(own->searched, [&](int other) {
            if (const Member* member = member_of(other)) {
                add(other, member->searched);
            } else if (seats_[other].group == Seat::kNone) {
                add(other, collision_.colliders[other].box);
            }
        });
    }
    if (!found.empty()) add_unknown_neighbours(std::move(found));
}

void Group::add_unknown_neighbours(std::vector<std::pair<int, int>> found) {
    std::ranges::sort(found);
    std::vector<bool> is_known(found.size());
    for (const Neighbours& own : neighbours_) {
        const auto place = std::ranges::lower_bound(found, std::pair(own.first, own.second));
        if (place != found.end() && *place == std::pair(own.first, own.second))
            is_known[place - found.begin()] = true;
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (!is_known[i] && (i == 0 || found[i] != found[i - 1]))
            add_neighbours(found[i].first, found[i].second, nullptr);
    }
}

/// `is_folded` flags the members that may touch themselves.
void Group::make_pairs(std::span<const char> is_folded) {
    is_paired_.resize(neighbours_.size());
    pairs_.reserve(neighbours_.size());
    for (std::size_t i = 0; i < neighbours_.size(); ++i) {
        if (is_paired_[i]) continue;
        const auto [first, second, axis] = neighbours_[i];
        const Collider& a = collider(first);
        const Collider& b = collider(second);
        const bool is_near = b.type == Collider::kHalfSpace
                                 ? a.surface != nullptr || may_reach(a, b)
                             : first == second ? is_folded[seats_[first].member] != 0
                                               : a.box.meets(b.box);
        if (!is_near) continue;
        is_paired_[i] = true;
        pairs_.push_back({&a, &b, &collision_.proxies[first].piece->cache, axis});
        pair_colliders_.push_back({first, second});
    }
}

void Group::collide() {
    find_new_neighbours();
    std::vector<char> is_folded(members_.size());
    if (has_soft_members_ && state_.settings.contact) {
        parallel_for(members_.size(), [&](std::size_t i) {
            SoftSurface* const surface = collision_.colliders[members_[i].proxy].surface;
            is_folded[i] =
                members_[i].is_new && surface != nullptr && surface->may_touch_itself() ? 1 : 0;
        });
    }
    make_pairs(is_folded);

    const auto is_new = [&](int index) {
        const Member* member = member_of(index);
        return member != nullptr && member->is_new;
    };
    const std::size_t batch = has_soft_members_ ? 1 : kPairsInBatch;
    parallel_for((pairs_.size() + batch - 1) / batch, [&](std::size_t own) {
        for (std::size_t i = own * batch; i < std::min(pairs_.size(), (own + 1) * batch); ++i) {
            const auto [first, second] = pair_colliders_[i];
            if (first == second ? is_folded[seats_[first].member] != 0
                                : is_new(first) || is_new(second))
                pairs_[i].collide(time_step_);
        }
    });
    for (Member& member : members_) member.is_new = false;
    clock_.end(StepStage::kSearch);
}

/// A half-space is cheap to search, so soft pieces do so in every iteration.
void Group::watch_half_spaces(std::size_t island) {
    const std::span<const int> pairs = watching_pairs_[island];
    std::vector<std::size_t> known(pairs.size());
    std::vector<std::size_t> starts;  // of each member's pairs
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        known[i] = pairs_[pairs[i]].points.size();
        if (i == 0 || pairs_[pairs[i]].first != pairs_[pairs[i - 1]].first) starts.push_back(i);
    }
    starts.push_back(pairs.size());
    parallel_for(starts.size() - 1, [&](std::size_t i) {
        const SoftStep& own = member_of(pair_colliders_[pairs[starts[i]]][0])->soft();
        const Points& aimed = own.aimed_positions();
        const Box bounds = own.piece().solid->loose_bounds(aimed);
        for (const int pair : pairs.subspan(starts[i], starts[i + 1] - starts[i]))
            pairs_[pair].collide_half_space(aimed, bounds, time_step_);
    });
    for (std::size_t i = 0; i < pairs.size(); ++i) add_constraints(pairs[i], known[i]);
}

/// Searches again round the pieces that forces have sent beyond their margins.
void Group::look_again() {
    const double fall = state_.settings.gravity.norm() * time_step_ * time_step_;
    for_each_member([&](std::size_t i) {
        Member& member = members_[i];
        const Collider& own = collision_.colliders[member.proxy];
        if (member.rigid == nullptr) {
            member.is_new = !is_done_on_gpu(islands_[island_of_[i]]) &&
                            own.surface->redirect(member.soft().positions(), fall);
            return;
        }
        const double turning = own.type == Collider::kBall
                                   ? 0.0
                                   : time_step_ * member.rigid->kicked_velocity().tail<6>().norm();
        const double stray =
            (member.rigid->displacement({.position = own.centre}) - own.shift).norm() +
            std::min(2.0, turning) * own.radius;
        member.is_new = std::isfinite(stray) &&
                        stray > own.margin + (is_thorough_ ? 0.0 : kSafeTravel * own.radius);
        if (member.is_new) member.stray = 1.5 * stray;
    });
    if (std::ranges::none_of(members_, &Member::is_new)) return;

    keep_forces();
    for (Member& member : members_) {
        if (!member.is_new) continue;
        if (member.rigid == nullptr) {
            sweep(member);
            continue;
        }
        // It keeps its line, so that what it met on that is met again.
        collision_.colliders[member.proxy].sweep(time_step_, member.stray + fall);
    }
    collide();
    form_islands();
}

}  // namespace choron
