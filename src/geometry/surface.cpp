#include "geometry/surface.h"

#include <cmath>

#include "base/disjoint_sets.h"
#include "geometry/adjacency.h"

namespace choron {
namespace {

/// The face of one cut creases only where the cosine of its normals is less than this.
constexpr double kCutCreaseCosine = 0.3;

}  // namespace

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

Creases::Creases(const SurfaceMesh& surface, double crease_angle, std::span<const int> cuts)
    : normals_(4, surface.element_count()), least_cosine_(std::cos(crease_angle)), cuts_(cuts) {
    for (int t = 0; t < surface.element_count(); ++t)
        normals_.col(t) = area_normal(surface.vertices, surface.elements[t]).normalized();
}

bool Creases::divide(int a, int b) const {
    if (!cuts_.empty() && cuts_[a] != cuts_[b]) return true;
    return cosine(a, b) < (cuts_.empty() || cuts_[a] == 0 ? least_cosine_ : kCutCreaseCosine);
}

SmoothPatches split_at_creases(const SurfaceMesh& surface, double crease_angle,
                               std::span<const int> cuts) {
    const std::vector<Tetrahedron>& tetrahedra = surface.elements;
    const int count = surface.element_count();
    const Creases creases(surface, crease_angle, cuts);

    // Corner c of tetrahedron t is item 4 t + c. Corners that meet across a smooth join are one.
    DisjointSets corners(4 * count);
    const auto neighbours = find_neighbours(tetrahedra);
    for (int t = 0; t < count; ++t) {
        for (const int other : neighbours[t]) {
            if (other < t || creases.divide(t, other)) continue;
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
