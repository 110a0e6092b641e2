#include "geometry/box_tree.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"

namespace choron {

BoxTree::BoxTree(const std::vector<Box>& boxes) {
    std::vector<int> items = indices(boxes.size());
    if (!items.empty()) add(boxes, items);
}

void BoxTree::add(const std::vector<Box>& boxes, std::span<int> items) {
    Box all;
    for (const int item : items) all = all.joined(boxes[item]);
    const std::size_t own = nodes_.size();
    nodes_.push_back({.box = all, .item = items.front()});
    if (items.size() == 1) return;

    int axis = 0;
    all.size().maxCoeff(&axis);
    const std::span<int> lower = items.first(items.size() / 2);
    std::ranges::nth_element(items, lower.end(), {},
                             [&](int item) { return boxes[item].centre()[axis]; });
    add(boxes, lower);
    nodes_[own].second_child = static_cast<int>(nodes_.size());
    add(boxes, items.subspan(lower.size()));
}

void BoxTree::refit(const std::vector<Box>& boxes) {
    for (std::size_t i = nodes_.size(); i-- > 0;) {
        Node& node = nodes_[i];
        node.box = node.second_child == 0 ? boxes[node.item]
                                          : nodes_[i + 1].box.joined(nodes_[node.second_child].box);
    }
}

bool BoxTree::any_within(const Vec4& point, double distance,
                         const std::function<bool(int)>& accepts) const {
    const auto distance_of = [&](int node) { return nodes_[node].box.distance(point); };
    std::vector<int> waiting(nodes_.empty() ? 0 : 1);
    while (!waiting.empty()) {
        const int node = waiting.back();
        waiting.pop_back();
        if (distance_of(node) > distance) continue;
        int near = node + 1;
        int far = nodes_[node].second_child;
        if (far == 0) {
            if (accepts(nodes_[node].item)) return true;
            continue;
        }
        if (distance_of(far) < distance_of(near)) std::swap(near, far);
        waiting.insert(waiting.end(), {far, near});
    }
    return false;
}

}  // namespace choron
