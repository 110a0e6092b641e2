#include "dynamics/elasticity/bending.h"

#include <algorithm>
#include <cmath>

namespace choron {

Hinge::Hinge(const Solid& sheet, const std::vector<Material>& materials, const Facet& facet) {
    const std::span<const int> inner = sheet.corners(facet.inner);
    const std::span<const int> outer = sheet.corners(facet.outer);
    const auto corner_not_in = [](std::span<const int> own, std::span<const int> other) {
        return std::ranges::find_if(own, [&](int v) { return std::ranges::count(other, v) == 0; }) -
               own.begin();
    };
    const Eigen::Matrix<double, 4, 5> G_inner = sheet.shape_gradients(facet.inner);
    const Eigen::Matrix<double, 4, 5> G_outer = sheet.shape_gradients(facet.outer);
    const Vec4 inwards = G_inner.col(corner_not_in(inner, outer));
    const Vec4 normal = inwards.normalized();

    std::ranges::copy(inner, vertices.begin());
    vertices[4] = outer[corner_not_in(outer, inner)];
    for (int i = 0; i < 4; ++i) {
        c[i] += normal.dot(G_inner.col(i));
        c[std::ranges::find(vertices, outer[i]) - vertices.begin()] -= normal.dot(G_outer.col(i));
    }
    const CutMesh::Tag& tag = sheet.tags[facet.inner];
    const double area = 3.0 * tag.volume * inwards.norm();
    const double height = 1.5 * (tag.volume + sheet.tags[facet.outer].volume) / area;
    c *= std::sqrt(facet.share * materials[tag.material].bending * area / height);
}

double bending_energy(const Solid& solid, const std::vector<Material>& materials, const Points& x) {
    if (!solid.is_sheet()) return 0.0;
    double energy = 0.0;
    for (const Facet& facet : solid.facets) {
        if (facet.is_bare()) continue;
        const Hinge hinge(solid, materials, facet);
        energy += 0.5 * (x(Eigen::all, hinge.vertices) * hinge.c).squaredNorm();
    }
    return energy;
}

}  // namespace choron
