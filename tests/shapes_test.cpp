#include "geometry/shapes.h"

#include <cmath>
#include <numbers>

#include "geometry/adjacency.h"
#include "geometry/nearest_point.h"
#include "geometry/refine.h"
#include "geometry/regular_polytopes.h"
#include "geometry/surface.h"
#include "geometry/validate.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

using std::numbers::phi;
using std::numbers::pi;
using std::numbers::sqrt2;

/// Checks that the mesh is valid, and that its boundary is closed, outward and as large as given.
/// A mesh that did not conform would have more boundary, inside it.
void expect_solid(const SolidMesh& mesh, double hypervolume, double boundary_volume) {
    EXPECT_FALSE(find_fault(mesh).has_value());
    EXPECT_NEAR(volume(mesh) / hypervolume, 1.0, 1e-11);

    const SurfaceMesh surface = boundary(mesh).at(mesh.vertices);
    EXPECT_NEAR(volume(surface) / boundary_volume, 1.0, 1e-11);
    EXPECT_LT(surface.vertex_count(), mesh.vertex_count()) << "there is no inner vertex";
    for (const auto& across : find_neighbours(surface.elements))
        ASSERT_GE(std::ranges::min(across), 0);

    double flux = 0.0;  // of x / 4, whose divergence is 1
    for (const Tetrahedron& t : surface.elements) {
        flux += area_normal(surface.vertices, t).dot(centroid(surface.vertices, t)) / 4.0;
    }
    EXPECT_NEAR(flux / hypervolume, 1.0, 1e-11);
}

TEST(Shapes, ABoxHas24PentachoraInEachCell) {
    const SolidMesh mesh = box_mesh({1, 2, 3, 4}, {2, 3, 2, 4});
    EXPECT_EQ(mesh.element_count(), 24 * 48);
    EXPECT_EQ(mesh.vertex_count(), 3 * 4 * 3 * 5);
    EXPECT_EQ(Box::around(mesh.vertices).max, Vec4(0.5, 1, 1.5, 2));
    expect_solid(mesh, 24.0, 2.0 * (6 + 8 + 12 + 24));
}

TEST(Shapes, TheSixRegularPolytopesHaveTheirKnownMeasures) {
    struct Known {
        Regular kind;
        int vertices, faces, cells;
        double volume, cell_volume;
    };
    const double root5 = std::sqrt(5.0);
    for (const Known& known : {
             Known{Regular::k5Cell, 5, 10, 5, root5 / 96, sqrt2 / 12},
             Known{Regular::k8Cell, 16, 24, 8, 1, 1},
             Known{Regular::k16Cell, 8, 32, 16, 1.0 / 6, sqrt2 / 12},
             Known{Regular::k24Cell, 24, 96, 24, 2, sqrt2 / 3},
             Known{Regular::k120Cell, 600, 720, 120, 3.75 * (105 + 47 * root5),
                   (15 + 7 * root5) / 4},
             Known{Regular::k600Cell, 120, 1200, 600, 6.25 * phi * phi * phi, sqrt2 / 12},
         }) {
        SCOPED_TRACE(known.cells);
        const Polytope polytope = regular_polytope(known.kind, 2.0);
        EXPECT_EQ(polytope.vertices.cols(), known.vertices);
        EXPECT_EQ(std::ssize(polytope.faces), known.faces);
        EXPECT_EQ(std::ssize(polytope.cells), known.cells);
        EXPECT_FALSE(find_fault(polytope).has_value());

        const Eigen::ArrayXd y = polytope.vertices.row(1);
        EXPECT_GE((y < y.minCoeff() + 1e-9).count(), 4) << "it does not stand on a cell";

        SolidMesh mesh = fill_convex(polytope);
        refine(mesh, 6000);
        expect_solid(mesh, 16 * known.volume, 8 * known.cells * known.cell_volume);
    }
}

TEST(Shapes, ADuoprismsVolumeIsTheProductOfItsPolygonsAreas) {
    const auto area = [](int n, double r) { return n * r * r * std::sin(2 * pi / n) / 2; };
    const auto perimeter = [](int n, double r) { return 2 * n * r * std::sin(pi / n); };
    for (const auto& [p, q] : {std::pair(3, 3), std::pair(5, 8), std::pair(40, 4)}) {
        expect_solid(duoprism_mesh({p, q}, {1.0, 0.5}, 3000), area(p, 1.0) * area(q, 0.5),
                     area(p, 1.0) * perimeter(q, 0.5) + perimeter(p, 1.0) * area(q, 0.5));
    }
}

TEST(Shapes, ABallHasItsExactVolumeAndItsSurfaceConverges) {
    double last_error = 1.0;
    for (const int elements : {100, 3000, 40'000}) {
        const SolidMesh mesh = ball_mesh(2.0, elements);
        EXPECT_FALSE(find_fault(mesh).has_value());
        EXPECT_NEAR(volume(mesh), pi * pi / 2 * 16, 1e-9);
        const double error = volume(boundary(mesh).at(mesh.vertices)) / (2 * pi * pi * 8) - 1.0;
        EXPECT_GT(error, 0.0) << "no shape has less surface than a ball";
        EXPECT_LT(error, last_error);
        last_error = error;
    }
    EXPECT_LT(last_error, 0.01);
}

TEST(Shapes, EachComesNearTheNumberOfElementsAskedFor) {
    for (const char* shape :
         {"type = 'box', size = [4, 1, 1, 0.5]", "type = 'ball'", "type = 'duoprism'",
          "type = 'polytope', name = '5-cell'", "type = 'polytope', name = '600-cell'"}) {
        for (const int wish : {1000, 20'000}) {
            const Scene scene =
                one_body("", fmt::format("shape = {{ {}, elements = {} }}", shape, wish));
            // A grid's counts go by doubling at first, so it can be off by a factor of sqrt(2).
            EXPECT_LT(std::abs(std::log2(1.0 * run(scene, 0).elements / wish)), 0.5) << shape;
        }
    }
}

TEST(Adjacency, NeighboursNameEachOther) {
    const SolidMesh mesh = box_mesh(Vec4::Ones(), {2, 2, 2, 2});
    const auto neighbours = find_neighbours(mesh.elements);
    int boundary_facets = 0;
    for (int e = 0; e < mesh.element_count(); ++e) {
        for (const int other : neighbours[e]) {
            if (other == kNoNeighbour) {
                ++boundary_facets;
            } else {
                EXPECT_EQ(std::ranges::count(neighbours[other], e), 1);
            }
        }
    }
    EXPECT_EQ(boundary_facets, 8 * 8 * 6);  // cubes in each of eight sides, cut into six
}

TEST(Creases, ATesseractsSidesGetVerticesOfTheirOwn) {
    const SolidMesh mesh = box_mesh(Vec4::Ones(), {2, 2, 2, 2});
    const SurfaceMesh surface = boundary(mesh).at(mesh.vertices);
    EXPECT_EQ(split_at_creases(surface, radians(45)).original.size(), 8 * 27);
    EXPECT_EQ(split_at_creases(surface, radians(100)).original.size(), 81 - 1);
}

TEST(NearestPoint, OfABoxIsTheTargetClampedToIt) {
    const SolidMesh mesh = box_mesh(Vec4::Ones(), {2, 2, 2, 2});
    const Points targets = Random().points(100);
    for (const auto target : targets.colwise()) {
        const Vec4 found =
            nearest_point(mesh.vertices, mesh.elements, target).point.at(mesh.vertices);
        EXPECT_LT((found - target.cwiseMax(-0.5).cwiseMin(0.5)).norm(), 1e-7);
    }
}

TEST(NearestPoint, IgnoresVerticesThatNoElementHas) {
    SolidMesh mesh = box_mesh(Vec4::Ones(), {1, 1, 1, 1});
    const Vec4 target(2.0, 0.1, 0.2, 0.3);
    mesh.vertices.conservativeResize(4, 17);
    mesh.vertices.col(16) = target;
    EXPECT_NEAR(nearest_point(mesh.vertices, mesh.elements, target).distance, 1.5, 1e-7);
}

TEST(HollowBall, HasItsExactVolumeAndTwoSpheresForItsSurface) {
    for (const double cavity : {0.3, 0.9}) {
        const SolidMesh mesh = hollow_ball_mesh(1.0, cavity, 20'000);
        const double pi2 = std::numbers::pi * std::numbers::pi;
        EXPECT_FALSE(find_fault(mesh));
        EXPECT_NEAR(mesh.element_count(), 20'000, 10'000);
        EXPECT_NEAR(volume(mesh), pi2 / 2.0 * (1.0 - std::pow(cavity, 4)), 1e-9);
        EXPECT_NEAR(
            volume(boundary(mesh).at(mesh.vertices)) / (2.0 * pi2 * (1.0 + std::pow(cavity, 3))),
            1.0, 0.06);
    }
}

}  // namespace
}  // namespace choron::test
