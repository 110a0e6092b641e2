#pragma once

#include <array>
#include <cstdint>

#include "geometry/mesh.h"

namespace choron {

/// Equal boxes, of which a mesh uses only some. Each *cell* is 24 pentachora, one for each order
/// of the axes (Kuhn), and is the mirror image of its neighbours.
struct Grid {
    /// A node, or the cell that has it as its lowest corner.
    using Index = Eigen::Vector4i;

    /// One of a cell's 16 corners. Bit k says whether it lies across axis k from the corner at
    /// which all of the cell's pentachora start.
    using Corner = int;

    /// No axis has more, so that every node has a `key`.
    static constexpr int kMostCells = 30'000;

    static std::int64_t key(const Index& node);
    static Index node_of(const Index& cell, Corner corner);

    /// The cell's pentachora as corners, each of positive volume.
    static std::array<Pentachoron, 24> pentachora(const Index& cell);

    Vec4 position(const Index& node) const {
        return origin + spacing.cwiseProduct(node.cast<double>());
    }

    Vec4 origin = Vec4::Zero();
    Vec4 spacing = Vec4::Ones();
};

/// Visits every index from `low` to `high`, both included.
template <class Visit>
void for_each_index(const Grid::Index& low, const Grid::Index& high, const Visit& visit) {
    for (Grid::Index index = low; index[3] <= high[3];) {
        visit(index);
        int axis = 0;
        for (; axis < 3 && index[axis] == high[axis]; ++axis) index[axis] = low[axis];
        ++index[axis];
    }
}

}  // namespace choron
