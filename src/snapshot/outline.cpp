#include "snapshot/outline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/adjacency.h"

namespace choron {
namespace {

/// Whether two triangles that share a segment meet at a sharp angle there.
bool is_folded(const Points& x, const Simplex<2>& segment, int one_tip, int other_tip) {
    const Vec4 along = (x.col(segment[1]) - x.col(segment[0])).normalized();
    const auto away = [&](int tip) -> Vec4 {
        const Vec4 arm = x.col(tip) - x.col(segment[0]);
        return (arm - arm.dot(along) * along).normalized();
    };
    return away(one_tip).dot(away(other_tip)) > -0.5;
}

}  // namespace

Outline::Outline(const Skin& skin) {
    const SurfaceMesh& rest = skin.rest;
    const Creases creases(rest, skin.crease_angle, skin.cuts);
    const auto neighbours = find_neighbours(rest.elements);
    for (int t = 0; t < rest.element_count(); ++t) {
        for (int corner = 0; corner < 4; ++corner) {
            const int other = neighbours[t][corner];
            if (other > t) continue;
            if (other < 0 || creases.divide(t, other)) {
                ridges.push_back(facet(rest.elements[t], corner));
            } else {
                is_curved = is_curved || creases.cosine(t, other) < std::cos(radians(2.0));
            }
        }
    }

    std::map<Simplex<2>, std::vector<int>> tips;
    for (const Triangle& ridge : ridges) {
        for (int corner = 0; corner < 3; ++corner) {
            Simplex<2> side = facet(ridge, corner);
            sort_vertices(side);
            tips[side].push_back(ridge[corner]);
        }
    }
    for (const auto& [side, own] : tips) {
        const bool is_hem =
            skin.is_sheet && own.size() == 2 && is_folded(rest.vertices, side, own[0], own[1]);
        if (own.size() >= 3 || is_hem) segments.push_back(side);
    }
}

std::vector<int> Outline::corners() const {
    std::map<int, int> degrees;
    for (const Simplex<2>& segment : segments) {
        for (const int end : segment) ++degrees[end];
    }
    std::vector<int> found;
    for (const auto& [vertex, degree] : degrees) {
        if (degree != 2) found.push_back(vertex);
    }
    return found;
}

}  // namespace choron
