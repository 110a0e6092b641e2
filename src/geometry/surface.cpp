#include "geometry/surface.h"

#include <cmath>

#include "base/disjoint_sets.h"
#include "geometry/adjacency.h"

namespace choron {

Surface boundary(const SolidMesh& mesh) {
    return boundary(mesh, find_neighbours(mesh.elements));
}

Surface boundary(const SolidMesh& mesh, const std::vector<std::array<int, 5>>& neighbours) {
    Surface surface;
    std::vector<int> point_of(mesh.vertex_count(), -1);
    for (int e = 0; e < mesh.element_count(); ++e) {
        for (int corner = 0; corner < 5; ++corner) {
            if (neighbours[e][corner] != kNoNeighbour) continue;
            Tetrahedron tetrahedron = facet(mesh.elements[e], corner);
            for (int& vertex : tetrahedron) {
                if (point_of[vertex] < 0) point_of[vertex] = surface.points.add_vertex(vertex);
                vertex = point_of[vertex];
            }
            surface.tetrahedra.push_back(tetrahedron);
            surface.sources.push_back({e});
        }
    }
    return surface;
}

SmoothPatches split_at_creases(const SurfaceMesh& surface, double crease_angle,
                               std::span<const int> cuts) {
    const std::vector<Tetrahedron>& tetrahedra = surface.elements;
    const int count = surface.element_count();
    Points normals(4, count);
    for (int t = 0; t < count; ++t) {
        normals.col(t) = area_normal(surface.vertices, tetrahedra[t]).normalized();
    }

    // Corner c of tetrahedron t is item 4 t + c. Corners that meet across a smooth join are one.
    DisjointSets corners(4 * count);
    const auto neighbours = find_neighbours(tetrahedra);
    const double least_cosine = std::cos(crease_angle);
    const auto is_smooth = [&](int a, int b) {
        if (!cuts.empty() && cuts[a] != cuts[b]) return false;
        return normals.col(a).dot(normals.col(b)) >=
               (cuts.empty() || cuts[a] == 0 ? least_cosine : 0.3);
    };
    for (int t = 0; t < count; ++t) {
        for (const int other : neighbours[t]) {
            if (other < t || !is_smooth(t, other)) continue;
            for (int pair = 0; pair < 16; ++pair) {
                const int c = pair / 4;
                const int d = pair % 4;
                if (tetrahedra[t][c] == tetrahedra[other][d])
                    corners.join(4 * t + c, 4 * other + d);
            }
        }
    }

    const auto [copy_of, copies] = corners.labels();
    SmoothPatches patches{std::vector<int>(copies), tetrahedra};
    for (int item = 0; item < 4 * count; ++item) {
        int& vertex = patches.tetrahedra[item / 4][item % 4];
        patches.original[copy_of[item]] = vertex;
        vertex = copy_of[item];
    }
    return patches;
}

}  // namespace choron
