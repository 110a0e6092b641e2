#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "math/box.h"

namespace choron {

/// A hierarchy over boxes, for finding those near a point or another box.
class BoxTree {
public:
    explicit BoxTree(const std::vector<Box>& boxes);

    /// Over the bounding boxes of simplices.
    template <std::size_t N>
    static BoxTree over(const Points& x, const std::vector<std::array<int, N>>& simplices) {
        std::vector<Box> boxes(simplices.size());
        for (std::size_t i = 0; i < boxes.size(); ++i) boxes[i].add(x(Eigen::all, simplices[i]));
        return BoxTree(boxes);
    }

    /// Takes new boxes for the same items, and keeps its branches.
    void refit(const std::vector<Box>& boxes);

    /// Whether `accepts` is true of the index of any box within this distance. It tends to be
    /// asked about nearer boxes first.
    bool any_within(const Vec4& point, double distance,
                    const std::function<bool(int)>& accepts) const;

    /// Visits the index of every box that meets this one.
    template <class Visit>
    void for_each_meeting(const Box& box, const Visit& visit, int node = 0) const {
        if (nodes_.empty() || !nodes_[node].box.meets(box)) return;
        if (nodes_[node].second_child == 0) return visit(nodes_[node].item);
        for_each_meeting(box, visit, node + 1);
        for_each_meeting(box, visit, nodes_[node].second_child);
    }

private:
    /// The first child follows its parent.
    struct Node {
        Box box;
        int second_child = 0;  ///< 0 in a leaf
        int item = 0;
    };

    void add(const std::vector<Box>& boxes, std::span<int> items);

    std::vector<Node> nodes_;
};

}  // namespace choron
