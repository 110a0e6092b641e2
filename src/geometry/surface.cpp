#include "geometry/surface.h"

#include <cmath>

#include "base/disjoint_sets.h"
#include "geometry/adjacency.h"

namespace choron {

Surface boundary(const SolidMesh& mesh) {
    Surface surface;
    const auto neighbours = find_neighbours(mesh.elements);
    std::vector<int> point_of(mesh.vertex_count(), -1);
    for (int e = 0; e < mesh.element_count(); ++e) {
        for (int corner = 0; corner < 5; ++corner) {
            if (neighbours[e][corner] != kNoNeighbour) continue;
            Tetrahedron tetrahedron = facet(mesh.elements[e], corner);
            for (int& vertex : tetrahedron) {
                if (point_of[vertex] < 0) {
                    point_of[vertex] = static_cast<int>(surface.points.size());
                    surface.points.push_back(Blend::of_vertex(vertex));
                }
                vertex = point_of[vertex];
            }
            surface.tetrahedra.push_back(tetrahedron);
        }
    }
    return surface;
}

SmoothPatches split_at_creases(const SurfaceMesh& surface, double crease_angle) {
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
    for (int t = 0; t < count; ++t) {
        for (const int other : neighbours[t]) {
            if (other < t || normals.col(t).dot(normals.col(other)) < least_cosine) continue;
            for (int c = 0; c < 4; ++c) {
                for (int d = 0; d < 4; ++d) {
                    if (tetrahedra[t][c] != tetrahedra[other][d]) continue;
                    corners.join(4 * t + c, 4 * other + d);
                }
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
