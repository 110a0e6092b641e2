#include "geometry/locate.h"

#include <algorithm>

#include "geometry/cutting/cell.h"

namespace choron {
namespace {

/// Seen from inside a cell, none of its facets faces the wrong way.
bool cell_holds(const CutMesh& cut_mesh, int e, const Vec5& point) {
    if (cut_mesh.tags[e].fraction == 0) return true;
    Chain facets;
    for (const Facet& facet : cut_mesh.facets) {
        if (facet.inner == e || facet.outer == e) facets.push_back(outward_face(facet, e));
    }
    double outside = 0.0;
    for (const InnerSimplex& simplex : cone(cut_mesh, e, point, facets)) {
        outside += std::max(0.0, -share_of(simplex));
    }
    return outside <= 1e-9 * cut_mesh.fraction(e).share();
}

NearestPoint find_inside(const CutMesh& cut_mesh, const Points& x, const Vec4& target) {
    for (int e = 0; e < cut_mesh.mesh.element_count(); ++e) {
        const Pentachoron& element = cut_mesh.mesh.elements[e];
        if (bounding_box(x, element).distance(target) > 0.0) continue;
        const Vec4 along = edge_matrix(x, element).inverse() * (target - x.col(element[0]));
        const Vec5 weights = (Vec5() << 1.0 - along.sum(), along).finished();
        if (!(weights.array() >= -1e-12).all() || !cell_holds(cut_mesh, e, weights)) continue;

        NearestPoint found{.element = e, .distance = 0.0};
        for (int i = 0; i < 5; ++i) found.point.terms.push_back({element[i], weights[i]});
        return found;
    }
    return {};
}

}  // namespace

NearestPoint locate(const CutMesh& cut_mesh, const Points& x, const Vec4& target) {
    if (!cut_mesh.is_sheet()) {
        if (NearestPoint inside = find_inside(cut_mesh, x, target); inside.element >= 0)
            return inside;
    }
    const Surface& surface = cut_mesh.surface;
    const NearestPoint outer = nearest_point(surface.points.at(x), surface.tetrahedra, target);
    if (outer.element < 0) return {};
    NearestPoint found{.element = surface.sources[outer.element].element,
                       .distance = outer.distance};
    for (const auto [point, part] : outer.point.terms) {
        for (const auto [vertex, weight] : surface.points[point].terms) {
            found.point.terms.push_back({vertex, part * weight});
        }
    }
    return found;
}

}  // namespace choron
