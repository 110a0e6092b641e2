#include "support/cuts.h"

#include <algorithm>

namespace choron::test {
namespace {

bool facets_join_neighbours(const Solid& solid) {
    return std::ranges::all_of(solid.facets, [&](const Facet& facet) {
        if (facet.is_bare()) return true;
        const auto shared = std::ranges::count_if(solid.corners(facet.inner), [&](int vertex) {
            return std::ranges::count(solid.corners(facet.outer), vertex) == 1;
        });
        return shared + 1 == std::ssize(solid.corners(facet.inner));
    });
}

bool has_no_rim(const SurfaceMesh& surface) {
    std::vector<Triangle> positive;
    std::vector<Triangle> negative;
    for (const Tetrahedron& tetrahedron : surface.elements) {
        for (int corner = 0; corner < 4; ++corner) {
            Triangle triangle = facet(tetrahedron, corner);
            const int sign = sort_vertices(triangle);
            if (std::ranges::adjacent_find(triangle) == triangle.end())
                (sign > 0 ? positive : negative).push_back(triangle);
        }
    }
    std::ranges::sort(positive);
    std::ranges::sort(negative);
    return positive == negative;
}

/// By the divergence theorem.
double volume_inside(const SurfaceMesh& surface) {
    double sum = 0.0;
    for (const Tetrahedron& t : surface.elements) {
        sum += area_normal(surface.vertices, t)
                   .dot(surface.vertices.col(t[0]) - surface.vertices.col(0)) /
               4.0;
    }
    return sum;
}

}  // namespace

Cut cut_along(const Vec4& normal, double offset) {
    const Blade blade{.plane = {normal.normalized(), offset / normal.norm()}};
    return {blade};
}

Cut gash(const Vec4& normal, const Vec4& centre, double radius) {
    const Blade blade{.plane = Hyperplane::through(centre, normal.normalized()),
                      .radius = radius,
                      .from = centre,
                      .to = centre};
    return {blade};
}

void expect_valid(const Body& body) {
    for (const Piece& piece : body.pieces) {
        const Solid& solid = piece.solid->finest();
        const SurfaceMesh& surface = solid.skin->rest;
        EXPECT_TRUE(piece.positions().allFinite() && piece.velocities().allFinite());
        EXPECT_EQ(connected_pieces(solid.mesh).size(), 1);
        EXPECT_TRUE(facets_join_neighbours(solid));
        EXPECT_GT(lumped_masses(solid, body.materials).minCoeff(), 0.0);

        // Cuts may bend by a thousandth of a cell to go through a point.
        const double slack =
            1e-4 * (solid.rest_volume + std::pow(solid.cell_size, solid.corner_count - 1));
        if (solid.is_sheet()) {
            EXPECT_NEAR(volume(surface), solid.rest_volume, slack);
        } else {
            EXPECT_TRUE(has_no_rim(surface));
            EXPECT_NEAR(volume_inside(surface), solid.rest_volume, slack);
        }
    }
}

}  // namespace choron::test
