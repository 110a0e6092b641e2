#include "collision/cut_face.h"

#include <algorithm>
#include <utility>

#include "bodies/tolerances.h"

namespace choron {

std::vector<PointRole> point_roles(const Solid& solid) {
    const Surface& surface = solid.surface;
    std::vector<PointRole> roles(surface.points.size(), PointRole::kUncut);
    for (int t = 0; t < std::ssize(surface.tetrahedra) && !solid.is_sheet(); ++t) {
        if (surface.sources[t].cut == 0) continue;
        for (const int point : surface.tetrahedra[t]) {
            if (surface.points[point].terms.size() > 1) roles[point] = PointRole::kSpare;
        }
    }

    std::vector<std::pair<double, int>> nearest(solid.mesh.vertex_count(),
                                                {kFarthestFootprint * solid.cell_size, -1});
    for (int point = 0; point < std::ssize(roles); ++point) {
        if (roles[point] == PointRole::kUncut) continue;
        const Vec4 place = solid.skin->rest.vertices.col(point);
        for (const VertexWeight& term : surface.points[point].terms) {
            const double distance = (solid.mesh.vertices.col(term.vertex) - place).norm();
            nearest[term.vertex] = std::min(nearest[term.vertex], {distance, point});
        }
    }
    for (const auto& [distance, point] : nearest) {
        if (point >= 0) roles[point] = PointRole::kFootprint;
    }
    return roles;
}

}  // namespace choron
