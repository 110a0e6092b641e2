#include "collision/point_tree.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "base/indices.h"

namespace choron {

PointTree::PointTree(const Points& points) {
    std::vector<int> items = indices(points.cols());
    add(points, items);
}

void PointTree::add(const Points& points, std::span<int> items) {
    const std::size_t own = nodes_.size();
    const int count = static_cast<int>(items.size());
    Box box;
    for (const int item : items) box.add(points.col(item));
    nodes_.push_back({.box = box, .leaf = static_cast<int>(leaves_.size()), .count = count});
    if (count <= kLeafSize) {
        Leaf& leaf = leaves_.emplace_back();
        for (int i = 0; i < kLeafSize; ++i) leaf.row(i) = points.col(items[std::min(i, count - 1)]);
        return;
    }
    int axis = 0;
    box.size().maxCoeff(&axis);
    const std::span<int> lower = items.first((count / 2 + kLeafSize - 1) / kLeafSize * kLeafSize);
    std::ranges::nth_element(items, lower.end(), {}, [&](int item) { return points(axis, item); });
    add(points, lower);
    nodes_[own].second_child = static_cast<int>(nodes_.size());
    add(points, items.subspan(lower.size()));
}

// So that no branch is guessed wrongly, each height carries its row in its lowest bits.
void PointTree::search_leaf(const Vec4& direction, int leaf, Highest& best) const {
    Heights heights = heights_of(leaves_[leaf], direction);
    for (std::uint64_t i = 0; i < kLeafSize; ++i) {
        double& own = heights.data()[i];
        own = std::bit_cast<double>(
            (std::bit_cast<std::uint64_t>(own) & -std::uint64_t{kLeafSize}) | i);
    }
    const double top = heights.maxCoeff();
    best.leaf = top > best.height ? leaf : best.leaf;
    best.height = std::max(best.height, top);
}

PointTree::Highest PointTree::find_highest(const Vec4& direction) const {
    constexpr int kFewLeaves = 4;
    Highest best;
    if (leaves_.size() > kFewLeaves) {
        climb(direction, 0, best);
    } else {
        for (int leaf = 0; leaf < std::ssize(leaves_); ++leaf) search_leaf(direction, leaf, best);
    }
    return best;
}

double PointTree::height(const Vec4& direction) const {
    return find_highest(direction).height;
}

Vec4 PointTree::support(const Vec4& direction) const {
    const Highest best = find_highest(direction);
    return leaves_[best.leaf].row(
        static_cast<int>(std::bit_cast<std::uint64_t>(best.height) % kLeafSize));
}

void PointTree::climb(const Vec4& direction, int at, Highest& best) const {
    const Node& node = nodes_[at];
    if (node.second_child == 0) return search_leaf(direction, node.leaf, best);
    std::pair first(nodes_[at + 1].height(direction), at + 1);
    std::pair second(nodes_[node.second_child].height(direction), node.second_child);
    if (second.first > first.first) std::swap(first, second);
    if (first.first > best.height) climb(direction, first.second, best);
    if (second.first > best.height) climb(direction, second.second, best);
}

}  // namespace choron
