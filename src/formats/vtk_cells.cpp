#include "formats/vtk_cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace choron {

void add_vtk_cell(long long type, std::span<const int> nodes, const Place& place,
                  ModelFile& model) {
    const auto is_among = [&](std::initializer_list<int> types) {
        return std::ranges::count(types, type) > 0;
    };
    // In turn: points and lines, triangles, quadrilaterals, polygons, tetrahedra, pyramids, wedges
    // and hexahedra. Each list has the linear type first, and then those of higher order.
    if (is_among({0, 1, 2, 3, 4, 21, 35, 68, 75})) return;
    if (is_among({5, 22, 34, 69, 76})) return model.add_cell(2, 3, nodes, place);
    if (is_among({9, 23, 28, 30, 70, 77})) return model.add_cell(2, 4, nodes, place);
    if (is_among({kVtkPolygon, 36}))
        return model.add_cell(2, nodes.size() / (type == 36 ? 2 : 1), nodes, place);
    if (is_among({10, 24, 71, 78})) return model.add_cell(3, 4, nodes, place);
    if (is_among({14, 27, 37, 74, 81})) return model.add_cell(3, 5, nodes, place);
    if (is_among({13, 26, 31, 32, 73, 80})) return model.add_cell(3, 6, nodes, place);
    if (is_among({12, 25, 29, 33, 72, 79})) return model.add_cell(3, 8, nodes, place);
    if (is_among({8, 11})) {
        // A pixel's corners, and a voxel's, go by rows.
        std::vector<int> round(nodes.begin(), nodes.end());
        for (std::size_t i = 3; i < round.size(); i += 4) std::swap(round[i - 1], round[i]);
        return model.add_cell(type == 8 ? 2 : 3, type == 8 ? 4 : 8, round, place);
    }
    if (type != kVtkStrip)
        throw Error(
            place,
            fmt::format(
                "cells of type {} cannot be read; use ParaView's Tetrahedralize filter first",
                type));
    for (std::size_t i = 2; i < nodes.size(); ++i)
        model.polygons.push_back({nodes[i - 2 + i % 2], nodes[i - 1 - i % 2], nodes[i]});
}

}  // namespace choron
