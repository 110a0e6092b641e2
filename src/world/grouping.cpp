#include "world/grouping.h"

#include <algorithm>
#include <utility>

#include "base/disjoint_sets.h"
#include "bodies/sleep.h"

namespace choron {
namespace {

/// The graph of the pieces that are joined or may touch, as far as it can be reached from those
/// that are active.
class Neighbourhoods {
public:
    Neighbourhoods(CollisionWorld& collision, bool has_contact)
        : collision_(collision),
          colliders_(collision.colliders),
          sets_(static_cast<int>(colliders_.size())),
          is_active_(colliders_.size()) {
        for (int i = 0; i < std::ssize(colliders_); ++i) {
            const bool is = collision.is_proxy(i) ? is_active(*collision.proxies[i].piece)
                                                  : !colliders_[i].velocity.isZero(0.0);
            is_active_[i] = is ? 1 : 0;
        }
        for (const int obstacle : collision.unbounded) {
            for (int i = 0; is_active_[obstacle] != 0 && collision.is_proxy(i); ++i)
                meet(i, obstacle);
        }
        spread(has_contact ? collision.broad_phase.pairs() : std::span<const BroadPhase::Pair>());
    }

    bool is_awake(int collider) const {
        return is_active_[collider] != 0 && colliders_[collider].is_dynamic;
    }
    DisjointSets& sets() { return sets_; }

private:
    void spread(std::span<const BroadPhase::Pair> pairs) {
        std::vector<char> is_done(pairs.size());
        for (has_woken_any_ = true; std::exchange(has_woken_any_, false);) {
            for (const JointEdge& edge : collision_.joint_edges) follow(edge);

            for (std::size_t i = 0; i < pairs.size(); ++i) {
                const int first = pairs[i].first;
                const int second = pairs[i].second;
                if (is_done[i] != 0 || (is_active_[first] == 0 && is_active_[second] == 0))
                    continue;
                is_done[i] = 1;
                meet(first, second);
            }
        }
    }

    void follow(const JointEdge& edge) {
        const auto [first, second] = edge.proxies;
        if (second == JointEdge::kWorld || (is_active_[first] == 0 && is_active_[second] == 0))
            return;
        for (const int own : edge.proxies) {
            if (colliders_[own].is_dynamic) activate(own);
        }
        if (colliders_[first].is_dynamic && colliders_[second].is_dynamic)
            sets_.join(first, second);
    }

    /// One of them is active. The test is spared where its answer would change nothing.
    void meet(int first, int second) {
        const Collider& a = colliders_[first];
        const Collider& b = colliders_[second];
        if (a.is_dynamic && b.is_dynamic) {
            if (sets_.are_joined(first, second) || !may_touch(a, b)) return;
            sets_.join(first, second);
            activate(first);
            activate(second);
            return;
        }
        const int piece = a.is_dynamic ? first : second;
        const int obstacle = first + second - piece;
        if (!colliders_[piece].is_dynamic || is_active_[obstacle] == 0 || !may_touch(a, b)) return;
        activate(piece);
        wake(*collision_.proxies[piece].piece);
    }

    void activate(int piece) {
        if (std::exchange(is_active_[piece], 1) != 0) return;
        wake(*collision_.proxies[piece].piece);
        has_woken_any_ = true;
    }

    CollisionWorld& collision_;
    const std::vector<Collider>& colliders_;
    DisjointSets sets_;
    std::vector<char> is_active_;
    bool has_woken_any_ = false;
};

}  // namespace

bool wake_soft_neighbours(CollisionWorld& collision, bool has_contact) {
    const auto count_sleepers = [&] {
        return std::ranges::count_if(collision.proxies, [](const Proxy& proxy) {
            return !proxy.piece->pose && !is_active(*proxy.piece);
        });
    };
    const auto before = count_sleepers();
    if (before == 0) return false;
    const Neighbourhoods neighbourhoods(collision, has_contact);
    return count_sleepers() < before;
}

Grouping::Grouping(State& state, CollisionWorld& collision,
                   std::span<const std::unique_ptr<SoftStep>> soft)
    : seats_(collision.colliders.size()) {
    std::vector<Collider>& colliders = collision.colliders;
    Neighbourhoods neighbourhoods(collision, state.settings.contact);
    const std::vector<int> neighbourhood_of = neighbourhoods.sets().labels().of_item;
    for (int i = 0, last_soft = -1; collision.is_proxy(i); ++i) {
        if (soft[i] == nullptr) continue;
        if (last_soft >= 0) neighbourhoods.sets().join(last_soft, i);
        last_soft = i;
    }

    const DisjointSets::Labels labels = neighbourhoods.sets().labels();
    std::vector<Group::Seat> next_seats(labels.count);
    for (int i = 0; collision.is_proxy(i); ++i) {
        colliders[i].is_dynamic = neighbourhoods.is_awake(i);
        if (!colliders[i].is_dynamic) continue;
        collision.proxies[i].piece->cache.is_asleep = false;
        Group::Seat& next = next_seats[labels.of_item[i]];
        if (next.group == Group::Seat::kNone) {
            next.group = static_cast<int>(groups_.size());
            groups_.emplace_back(state, collision, seats_, next.group);
        }
        seats_[i] = {next.group, next.member++};
        groups_[next.group].add_member(i, soft[i].get(), neighbourhood_of[i]);
    }
    for (const JointEdge& edge : collision.joint_edges) {
        const auto [first, second] = edge.proxies;
        const int group =
            std::max(seats_[first].group,
                     second == JointEdge::kWorld ? Group::Seat::kNone : seats_[second].group);
        if (group != Group::Seat::kNone) groups_[group].add_joint(edge);
    }
    if (!state.settings.contact) return;

    for (BroadPhase::Pair& pair : collision.broad_phase.pairs()) {
        const bool is_reversed = seats_[pair.first].group == Group::Seat::kNone;
        const int first = is_reversed ? pair.second : pair.first;
        const int second = is_reversed ? pair.first : pair.second;
        const int group = seats_[first].group;
        const bool is_ours =
            seats_[second].group == group || seats_[second].group == Group::Seat::kNone;
        if (group != Group::Seat::kNone && is_ours &&
            colliders[first].box.meets(colliders[second].box))
            groups_[group].add_neighbours(first, second, &pair.axis);
    }
}

}  // namespace choron
