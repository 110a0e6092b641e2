// 3D models become 4D solids.

#include "geometry/adjacency.h"
#include "geometry/slicer.h"
#include "math/rotation.h"
#include "support/models.h"

namespace choron::test {
namespace {

class Lifting : public Importing {
protected:
    /// Checks that the elements match facet to facet.
    SolidMesh lift(const std::string& name, const std::string& text, const Lift& how) {
        SolidMesh mesh = import(name, text, {.lift = how}).mesh;
        EXPECT_TRUE(std::ranges::none_of(find_neighbours(mesh.elements), [](const auto& own) {
            return std::ranges::count(own, kOverlap) > 0;
        }));
        return mesh;
    }

    static double section(const SolidMesh& mesh, const Vec4& normal, double offset) {
        return volume(slice(outer_facets(mesh), {rotation_from_w_to(normal), offset * normal}));
    }

    const std::string ell = medit_of(ell_model());
    const double pi = std::numbers::pi;
};

TEST_F(Lifting, AnExtrusionKeepsTheModelsVerticesAndIsAPrism) {
    const TetMesh model = ell_model();
    const SolidMesh mesh = lift("l.mesh", ell, {.layers = 3, .depth = 0.6});
    EXPECT_EQ(mesh.element_count(), 4 * 3 * model.element_count());
    EXPECT_TRUE(mesh.vertices.topLeftCorner(3, model.vertex_count()) == model.vertices.topRows(3));
    EXPECT_NEAR(volume(outer_facets(mesh)), 2 * 3.0 + 14.0 * 0.6, 1e-12);
    EXPECT_NEAR(section(mesh, Vec4::UnitW(), 0.0), 3.0, 1e-12);
    EXPECT_NEAR(section(mesh, Vec4::UnitX(), 0.5), 2.0 * 0.6, 1e-12);
    EXPECT_NEAR(section(mesh, Vec4::UnitX(), 1.5), 1.0 * 0.6, 1e-12);
}

TEST_F(Lifting, ATaperIsAFrustumAndATwistKeepsTheVolume) {
    const SolidMesh frustum = lift("l.mesh", ell, {.depth = 1.0, .taper = 3.0});
    EXPECT_NEAR(volume(frustum), 3.0 * (std::pow(1.5, 4) - std::pow(0.5, 4)) / 4.0, 1e-9);
    EXPECT_NEAR(section(frustum, Vec4::UnitW(), 0.25), 3.0 * std::pow(1.25, 3), 1e-9);

    const SolidMesh twisted = lift("l.mesh", ell, {.depth = 2.0, .twist = 180.0});
    EXPECT_NEAR(volume(twisted) / 6.0, 1.0, 0.01);
    EXPECT_GT(worst_quality(twisted), 0.0);
    // The corner (0, 0, 0) starts a quarter turn back about the model's middle, (1, 1, 0.5).
    EXPECT_LT((twisted.vertices.col(0) - Vec4(0.5, 0, 1.5, -1)).norm(), 1e-12);
}

TEST_F(Lifting, ARevolutionFollowsPappus) {
    // The L's centroid is 1/6 nearer to the plane than its middle is.
    const SolidMesh ring = lift("l.mesh", ell, {.kind = Lift::Kind::kRevolve, .radius = 2.0});
    EXPECT_NEAR(volume(ring), 3.0 * 2.0 * pi * (2.0 - 1.0 / 6.0), 1e-9);
    const SolidMesh ball =
        lift("b.obj", obj_of(sphere_surface(1.0, 10)), {.kind = Lift::Kind::kRevolve});
    EXPECT_NEAR(volume(ball) / (pi * pi / 2.0), 1.0, 0.02);
}

TEST_F(Lifting, AnInflatedBallIsA4DBallWithABluntRim) {
    const TriMesh sphere = sphere_surface(1.0, 10);
    const SolidMesh ball = lift("b.obj", obj_of(sphere), {.kind = Lift::Kind::kInflate});
    EXPECT_NEAR(section(ball, Vec4::UnitW(), 0.0), volume_within(sphere), 1e-6);
    EXPECT_NEAR(section(ball, Vec4::UnitW(), 0.2), volume_within(sphere), 1e-6);

    // Its rim has a quarter of its height, so it is part of a ball of radius^2 = 1 + 1/16.
    for (const auto x : outer_facets(ball).elements) {
        const Vec4 point = ball.vertices.col(x[0]);
        if (point.w() == 0.0) continue;
        ASSERT_NEAR(point.squaredNorm(), 17.0 / 16.0, 0.06);
    }
    EXPECT_NEAR(volume(ball) / (pi * pi / 2.0 * 289.0 / 256.0), 1.0, 0.08);
}

TEST_F(Lifting, AnInflatedModelStands) {
    scratch.write("l.mesh", ell);
    const Scene scene = load_scene(
        scratch / "l.mesh", {.import = {.elements = 2000, .lift = {.kind = Lift::Kind::kInflate}}});
    const BodyMeasures settled = run(scene, 240);
    EXPECT_NEAR(settled.centre.w(), 0.0, 0.05);
    EXPECT_GT(settled.bounds.max.y(), 1.8);
}

TEST_F(Lifting, ASceneNamesTheFileAndHowToLiftIt) {
    scratch.write("l.mesh", ell);
    const auto load = [&](std::string_view keys) {
        return load_scene(scratch.write(
            "a.toml",
            fmt::format("[[body]]\nshape = {{ type = 'file', path = 'l.mesh', {} }}", keys)));
    };
    const BodyMeasures body =
        measure(load("scale = 2, extrude = 3, layers = 2, up = 'z'").start.bodies[0]);
    EXPECT_EQ(body.elements, 144);
    EXPECT_EQ(body.bounds.min, Vec4(0, 0, -4, -1.5));
    EXPECT_EQ(body.bounds.max, Vec4(4, 2, 0, 1.5));
    for (const int elements : {1000, 8000}) {
        for (const std::string_view how : {"extrude = 1", "inflate = 1", "revolve = 2"}) {
            const Scene scene = load(fmt::format("{}, elements = {}", how, elements));
            EXPECT_LT(std::abs(std::log2(1.0 * measure(scene.start.bodies[0]).elements / elements)),
                      1.0)
                << how;
        }
    }
    EXPECT_THAT(error_of([&] { load("twist = 9, inflate = 1"); }), HasSubstr("a.toml:2: "));
}

}  // namespace
}  // namespace choron::test
