#include "collision/broad_phase.h"

#include <algorithm>
#include <utility>

namespace choron {

void BroadPhase::move(int proxy, const Box& box, double room) {
    if (boxes_[proxy].holds(box) && box.grown(4.0 * room).holds(boxes_[proxy])) return;
    boxes_[proxy] = box.grown(room);
    if (!has_moved_[proxy]) moved_.push_back(proxy);
    has_moved_[proxy] = true;
}

void BroadPhase::update() {
    if (moved_.empty()) return;
    if (moved_.size() >= moves_to_rebuild_) {
        tree_ = BoxTree(boxes_);
        moves_to_rebuild_ = 4 * boxes_.size();
    } else {
        tree_.refit(boxes_);
        moves_to_rebuild_ -= moved_.size();
    }

    std::vector<std::pair<int, int>> found;
    for (const int proxy : moved_) {
        tree_.for_each_meeting(boxes_[proxy], [&](int other) {
            if (other > proxy || !has_moved_[other]) found.emplace_back(std::minmax(proxy, other));
        });
    }
    std::ranges::sort(found);

    std::vector<Pair> pairs;
    pairs.reserve(pairs_.size() + found.size() / 8);
    auto next = found.begin();
    for (const Pair& old : pairs_) {
        const std::pair key(old.first, old.second);
        for (; next != found.end() && *next < key; ++next)
            pairs.push_back({next->first, next->second});
        const bool is_found = next != found.end() && *next == key;
        if (is_found) ++next;
        if (is_found || (!has_moved_[old.first] && !has_moved_[old.second])) pairs.push_back(old);
    }
    for (; next != found.end(); ++next) pairs.push_back({next->first, next->second});
    pairs_ = std::move(pairs);
    for (const int proxy : std::exchange(moved_, {})) has_moved_[proxy] = false;
}

}  // namespace choron
