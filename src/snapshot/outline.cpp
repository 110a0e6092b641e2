#include "snapshot/outline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/disjoint_sets.h"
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

/// A face of a curved surface has at least this share of it.
constexpr double kLeastFace = 0.02;

using Neighbours = std::vector<std::array<int, 4>>;

/// Labels each tetrahedron with the smooth face that it is in. Where a coarse mesh bends sharply it
/// has creases that stand for nothing, and that enclose only scraps. Those get -1.
std::vector<int> large_faces(const SurfaceMesh& surface, const Neighbours& neighbours,
                             const Creases& creases) {
    DisjointSets patches(surface.element_count());
    for (int t = 0; t < surface.element_count(); ++t) {
        for (const int other : neighbours[t]) {
            if (other > t && !creases.divide(t, other)) patches.join(t, other);
        }
    }
    std::vector<int> faces = patches.labels().of_item;
    Eigen::VectorXd areas = Eigen::VectorXd::Zero(surface.element_count());
    for (int t = 0; t < surface.element_count(); ++t)
        areas[faces[t]] += area_normal(surface.vertices, surface.elements[t]).norm();

    const double least = kLeastFace * areas.sum();
    for (int& face : faces) face = areas[face] < least ? -1 : face;
    return faces;
}

/// The share of its joins at which it bends, but gently.
double curved_share(const Neighbours& neighbours, const Creases& creases) {
    double count = 0.0;
    for (int t = 0; t < std::ssize(neighbours); ++t) {
        for (const int other : neighbours[t]) {
            if (other > t && !creases.divide(t, other) &&
                creases.cosine(t, other) < std::cos(radians(2.0)))
                ++count;
        }
    }
    return count / (2.0 * static_cast<double>(neighbours.size()));
}

}  // namespace

Outline::Outline(const Skin& skin) {
    const SurfaceMesh& rest = skin.rest;
    const Creases creases(rest, skin.crease_angle, skin.cuts);
    const auto neighbours = find_neighbours(rest.elements);
    const double curved = curved_share(neighbours, creases);
    is_curved = curved > 0.0;
    const std::vector<int> faces =
        curved > kLeastFace ? large_faces(rest, neighbours, creases) : std::vector<int>();
    const auto is_ridge = [&](int a, int b) {
        return faces.empty() ? creases.divide(a, b)
                             : faces[a] != faces[b] && std::min(faces[a], faces[b]) >= 0;
    };
    for (int t = 0; t < rest.element_count(); ++t) {
        for (int corner = 0; corner < 4; ++corner) {
            const int other = neighbours[t][corner];
            if (other > t) continue;
            if (other < 0 || is_ridge(t, other)) ridges.push_back(facet(rest.elements[t], corner));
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
