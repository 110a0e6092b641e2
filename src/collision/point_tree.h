#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "math/box.h"

namespace choron {

/// A set of points, with the support function of their convex hull. A query looks at few of them.
class PointTree {
public:
    explicit PointTree(const Points& points);

    /// The point that lies furthest along a direction.
    Vec4 support(const Vec4& direction) const;

    /// How far that is, times the length of the direction.
    double height(const Vec4& direction) const;

    /// Visits each point p with direction . p >= height, and its number.
    template <class Visit>
    void for_each_above(const Vec4& direction, double height, const Visit& visit,
                        int at = 0) const {
        const Node& node = nodes_[at];
        if (node.height(direction) < height) return;
        if (node.second_child != 0) {
            for_each_above(direction, height, visit, at + 1);
            for_each_above(direction, height, visit, node.second_child);
            return;
        }
        const Leaf& leaf = leaves_[node.leaf];
        const Heights heights = heights_of(leaf, direction);
        for (int i = 0; i < node.count; ++i) {
            if (heights[i] >= height) visit(Vec4(leaf.row(i)), kLeafSize * node.leaf + i);
        }
    }

private:
    static constexpr int kLeafSize = 16;

    /// A point in each row. One that is not full repeats its last.
    using Leaf = Eigen::Matrix<double, kLeafSize, 4>;
    using Heights = Eigen::Matrix<double, kLeafSize, 1>;

    /// The first child follows its parent.
    struct Node {
        double height(const Vec4& direction) const {
            return box.min.cwiseProduct(direction).cwiseMax(box.max.cwiseProduct(direction)).sum();
        }

        Box box;
        int second_child = 0;  ///< 0 in a leaf
        int leaf = 0;
        int count = 0;
    };

    [[gnu::always_inline]] static Heights heights_of(const Leaf& leaf, const Vec4& direction) {
        Heights heights;
        const std::array<double, 4> d{direction[0], direction[1], direction[2], direction[3]};
        const double* const x = leaf.data();
        for (int i = 0; i < kLeafSize; ++i)
            heights.data()[i] = d[0] * x[i] + d[1] * x[kLeafSize + i] +
                                (d[2] * x[2 * kLeafSize + i] + d[3] * x[3 * kLeafSize + i]);
        return heights;
    }

    void add(const Points& points, std::span<int> items);
    struct Highest {
        double height = -std::numeric_limits<double>::infinity();
        int leaf = 0;
    };
    Highest find_highest(const Vec4& direction) const;
    void search_leaf(const Vec4& direction, int leaf, Highest& best) const;
    void climb(const Vec4& direction, int at, Highest& best) const;

    std::vector<Node> nodes_;
    std::vector<Leaf> leaves_;
};

}  // namespace choron
