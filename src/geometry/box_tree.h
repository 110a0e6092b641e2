#pragma once

#include <functional>
#include <span>
#include <vector>

#include "math/box.h"

namespace choron {

/// A hierarchy over boxes, for finding those near a point.
class BoxTree {
public:
    explicit BoxTree(const std::vector<Box>& boxes);

    /// Whether `accepts` is true of the index of any box within this distance. It tends to be
    /// asked about nearer boxes first.
    bool any_within(const Vec4& point, double distance,
                    const std::function<bool(int)>& accepts) const;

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
