#include "geometry/grid.h"

#include <algorithm>

namespace choron {

std::int64_t Grid::key(const Index& node) {
    std::int64_t result = 0;
    for (const int layer : node.reverse()) result = result * (kMostCells + 2) + layer;
    return result;
}

Grid::Index Grid::node_of(const Index& cell, Corner corner) {
    Index node = cell;
    for (int axis = 0; axis < 4; ++axis) node[axis] += ((corner >> axis) + cell[axis]) % 2;
    return node;
}

std::array<Pentachoron, 24> Grid::pentachora(const Index& cell) {
    std::array<Pentachoron, 24> paths{};
    Tetrahedron axes{0, 1, 2, 3};
    for (Pentachoron& path : paths) {
        for (int i = 0; i < 4; ++i) path[i + 1] = path[i] + (1 << axes[i]);
        Tetrahedron sorted = axes;
        if ((sort_vertices(sorted) < 0) != (cell.sum() % 2 == 1)) reverse(path);
        std::ranges::next_permutation(axes);
    }
    return paths;
}

}  // namespace choron
