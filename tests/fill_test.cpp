// Surfaces are repaired and filled.

#include <numbers>

#include "geometry/adjacency.h"
#include "meshing/grid_fill.h"
#include "meshing/repair.h"
#include "support/models.h"

namespace choron::test {
namespace {

using Filling = Importing;

TEST_F(Filling, KeepsTheVolumeOfARingWhoseFacesAreWoundAtRandom) {
    TriMesh ring = torus_surface(1.0, 0.4, 12);
    const double expected = volume_within(ring);
    for (Random random; Triangle & triangle : ring.elements) {
        if (random.uniform() < 0.0) reverse(triangle);
    }
    EXPECT_NEAR(volume_of("a.obj", obj_of(ring)), expected, 1e-6);
    EXPECT_EQ(warnings, "");
}

TEST_F(Filling, WeldsLooseTrianglesThatNearlyMeet) {
    const TriMesh ell = surface_of(ell_model());
    TriMesh loose{Points(4, 0)};
    for (Random random; const Triangle& triangle : ell.elements) {
        const Vec4 error = 1e-7 * in_slice(random.direction().head<3>());
        loose = joined(loose, {ell.vertices(Eigen::all, triangle), {{0, 1, 2}}}, error);
    }
    EXPECT_NEAR(volume_of("a.obj", obj_of(loose)), 3.0, 1e-5);
    EXPECT_EQ(warnings, "");
}

TEST_F(Filling, OfCoincidentFacesOneIsLeftThatFacesAsMostDo) {
    for (const bool cancels : {false, true}) {
        std::vector<Triangle> faces{{0, 2, 1}, {3, 4, 5}, {1, 2, 0}, {0, 1, 2}, {4, 3, 5}};
        drop_repeats(faces, cancels);
        std::vector<Triangle> expected{{3, 4, 5}, {1, 2, 0}};
        if (cancels) expected.erase(expected.begin());
        EXPECT_EQ(faces, expected);
    }
}

TEST_F(Filling, AShellInAnotherIsACavityAndOneBesideItIsAPiece) {
    const TriMesh large = sphere_surface(1.0, 4);
    const TriMesh small = sphere_surface(0.5, 4);
    const double unit = volume_within(small);
    EXPECT_NEAR(volume_of("a.obj", obj_of(joined(large, small))), 7.0 * unit, 1e-6);
    EXPECT_NEAR(volume_of("a.obj", obj_of(joined(large, small, {2, 0, 0, 0}))), 9.0 * unit, 1e-6);
    EXPECT_EQ(load_scene(scratch / "a.obj").start.bodies[0].pieces.size(), 2);
}

TEST_F(Filling, APolygonMayBeConcave) {
    std::string prism;
    for (const int z : {0, 1})
        prism +=
            fmt::format("v 2 1 {0}\nv 1 1 {0}\nv 1 2 {0}\nv 0 2 {0}\nv 0 0 {0}\nv 2 0 {0}\n", z);
    prism += "f 1 2 3 4 5 6\nf 7 8 9 10 11 12\n";
    for (int i = 0; i < 6; ++i)
        prism += fmt::format("f {} {} {} {}\n", i + 1, (i + 1) % 6 + 1, (i + 1) % 6 + 7, i + 7);
    EXPECT_NEAR(volume_of("a.obj", prism), 3.0, 1e-9);
}

TEST_F(Filling, HolesAreClosedWithAWarning) {
    TriMesh ball = sphere_surface(1.0, 6);
    const double expected = volume_within(ball);
    const auto open_above = [&](double height) {
        std::erase_if(ball.elements,
                      [&](const Triangle& t) { return centroid(ball.vertices, t).y() > height; });
        return obj_of(ball);
    };
    EXPECT_NEAR(volume_of("a.obj", open_above(0.93)) / expected, 1.0, 0.01);
    EXPECT_THAT(warnings, HasSubstr("a.obj: warning: the surface is open; closed 1 hole"));
    EXPECT_NEAR(volume_of("a.obj", open_above(0.0)) / expected, 0.5, 1e-6);
    EXPECT_THAT(warnings, HasSubstr("the surface is open, or the file is cut off"));
}

TEST_F(Filling, OverlappingPartsAreMergedWithANoticeUnlessThatWasAskedFor) {
    const TriMesh cube = surface_of(cubes_at({{0, 0, 0}}));
    const std::string text = obj_of(joined(cube, cube, {0.5, 0.4, 0.3, 0}));
    const BudgetedMesh merged = import("a.obj", text, {.merges = true, .lift = {.depth = 1.0}});
    EXPECT_NEAR(volume(merged.mesh), 2.0 - 0.5 * 0.6 * 0.7, 1e-6);
    EXPECT_EQ(warnings, "");
    EXPECT_NEAR(volume_of("a.obj", text), volume(merged.mesh), 1e-6);
    EXPECT_THAT(warnings, HasSubstr("a.obj: warning: the solid intersects itself"));
}

TEST_F(Filling, AVolumeMeshThatIsFoldedIsRefused) {
    TetMesh model = ell_model();
    model.vertices.col(0) << 1.5, 0.8, 0.5, 0.0;
    EXPECT_THAT(refusal_of("a.mesh", medit_of(model)), HasSubstr("intersects itself"));
}

TEST_F(Filling, AVeryFineSurfaceIsSimplifiedWithAWarning) {
    const TriMesh ring = torus_surface(1.0, 0.4, 150);
    EXPECT_NEAR(volume_of("a.obj", obj_of(ring)) / volume_within(ring), 1.0, 1e-3);
    EXPECT_THAT(warnings, HasSubstr("its 90000 triangles were simplified to 7"));
}

// A ball in each of 125 unit cubes. The grid's chords cut a few percent off each.
TEST_F(Filling, AGridKeepsHundredsOfEqualParts) {
    const auto is_inside = [](const Vec4& x) {
        const Eigen::Array3d place = x.head<3>();
        return (place - place.floor() - 0.5).matrix().norm() < 0.35;
    };
    const TetMesh mesh = fill_on_grid<3>({Vec4::Zero(), Vec4(5, 5, 5, 0)}, is_inside, 150'000);
    const double ball = 4.0 / 3.0 * std::numbers::pi * std::pow(0.35, 3);
    EXPECT_EQ(connected_pieces(mesh).size(), 125);
    EXPECT_NEAR(volume(mesh) / ball, 125.0, 10.0);
}

// A cell is 0.034 wide. So beside a unit cube, one ball has the volume of 75 cells and one of 4.
TEST_F(Filling, AGridKeepsASmallPartThatItResolvesAndDropsACrumb) {
    const auto is_inside = [](const Vec4& x) {
        return x.x() < 1.0 || (x - Vec4(1.4, 0.5, 0.5, 0)).norm() < 0.09 ||
               (x - Vec4(1.8, 0.5, 0.5, 0)).norm() < 0.035;
    };
    const TetMesh mesh = fill_on_grid<3>({Vec4::Zero(), Vec4(2, 1, 1, 0)}, is_inside, 150'000);
    EXPECT_EQ(connected_pieces(mesh).size(), 2);
    EXPECT_NEAR(mesh.vertices.row(0).maxCoeff(), 1.49, 0.02);
}

}  // namespace
}  // namespace choron::test
