#include "geometry/cutting/cell.h"

#include <algorithm>

namespace choron {
namespace {

std::vector<InnerSimplex> cone_without(const CutMesh& cut_mesh, int element, const Vec5& apex,
                                       const Chain& facets, int left_out_point) {
    const Pentachoron origins = cut_mesh.origins(element);
    std::vector<InnerSimplex> simplices;
    simplices.reserve(facets.size());
    for (const Face facet : facets) {
        cut_mesh.lattice.triangulate(facet, [&](std::span<const int> points, int sign) {
            if (points[0] == left_out_point) return;
            InnerSimplex& simplex = simplices.emplace_back(Mat5::Identity());
            simplex.col(0) = apex;
            for (int i = 0; i < std::ssize(points); ++i) {
                simplex.col(i + 1) = cut_mesh.lattice.point(points[i]).in(origins);
            }
            if (sign < 0) simplex.col(1).swap(simplex.col(2));
        });
    }
    return simplices;
}

}  // namespace

std::vector<InnerSimplex> cone(const CutMesh& cut_mesh, int element, const Vec5& apex,
                               const Chain& facets) {
    return cone_without(cut_mesh, element, apex, facets, -1);
}

std::vector<InnerSimplex> triangulate_cell(const CutMesh& cut_mesh, int element,
                                           const Chain& facets) {
    int oldest = cut_mesh.lattice.apex(facets.front());
    for (const Face facet : facets) oldest = std::min(oldest, cut_mesh.lattice.apex(facet));
    const Vec5 apex = cut_mesh.lattice.point(oldest).in(cut_mesh.origins(element));
    return cone_without(cut_mesh, element, apex, facets, oldest);
}

}  // namespace choron
