#include "formats/mesh_file.h"
#include "support/bodies.h"
#include "support/models.h"

namespace choron::test {
namespace {

class OpenedAlone : public Importing {
protected:
    static TriMesh plank(const Vec4& size) {
        TriMesh box = surface_of(cubes_at({{0, 0, 0}}));
        box.vertices = size.asDiagonal() * box.vertices;
        return box;
    }

    BodyMeasures after_two_seconds(const std::string& name, const std::string& text) const {
        Simulation simulation(load_scene(scratch.write(name, text)));
        return run(simulation, 120);
    }
};

TEST_F(OpenedAlone, ATableStandsOnItsLegs) {
    TriMesh table = joined({}, plank({1.0, 0.04, 0.7, 0}), {0, 0.8, 0, 0});
    for (const double x : {0.03, 0.92}) {
        for (const double z : {0.03, 0.62})
            table = joined(table, plank({0.05, 0.81, 0.05, 0}), {x, 0, z, 0});
    }
    const Vec4 size = after_two_seconds("a.obj", obj_of(table)).bounds.size();
    EXPECT_NEAR(size.y(), 0.84, 0.015);
    EXPECT_NEAR(size.x(), 1.0, 0.03);
}

TEST_F(OpenedAlone, ACubeIsJellyAndIsNotTurned) {
    const Body body =
        load_scene(scratch.write("a.obj", obj_of(plank({1, 1, 1, 0})))).start.bodies[0];
    EXPECT_LT(body.materials[0].young, 3.0 * Material().young);
    EXPECT_TRUE((body.pieces[0].x() - body.pieces[0].solid->mesh.vertices)
                    .colwise()
                    .normalized()
                    .rowwise()
                    .mean()
                    .isUnitary(1e-9));
}

TEST_F(OpenedAlone, ATiltedPolytopeIsSetOnACellAndStaysInTheSlice) {
    for (const char* name : {"5-cell", "16-cell", "24-cell"}) {
        SolidMesh mesh =
            load_mesh(
                scratch.write(
                    "a.toml",
                    fmt::format(
                        "[[body]]\nshape = {{ type = 'polytope', name = '{}', elements = 100 }}",
                        name)),
                {})
                .mesh;
        mesh.vertices =
            rotation_from_angles((Bivector() << 0.4, 0.2, 0.7, 0.5, 0.6, 0.1).finished()) *
            mesh.vertices;
        const Vec4 centre = after_two_seconds("a.off", format_mesh_file({mesh}, "a.off")).centre;
        EXPECT_LT(std::abs(centre.w()), 0.01) << name;
    }
}

TEST_F(OpenedAlone, ALeaningPoleIsLaidDownWithinTheSlice) {
    TriMesh pole = plank({0.1, 1.5, 0.1, 0});
    pole.vertices = rotation_from_angles(0.3 * Bivector::Unit(kXY)) * pole.vertices;
    const Box bounds =
        measure(load_scene(scratch.write("a.obj", obj_of(pole))).start.bodies[0]).bounds;
    EXPECT_NEAR(bounds.size().y(), 0.1, 1e-4);
    EXPECT_NEAR(bounds.min.y(), 0.0, 1e-9);
}

}  // namespace
}  // namespace choron::test
