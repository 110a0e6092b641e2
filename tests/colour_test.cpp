#include "snapshot/painted_slice.h"
#include "support/models.h"

namespace choron::test {
namespace {

/// A unit cube whose side at x = 0 is to be red, and whose side at x = 1 blue.
class OwnColours : public Importing {
protected:
    std::string obj(const std::function<std::string(const Vec4&)>& after_vertex,
                    const std::function<std::string(const Vec4&)>& before_face) const {
        std::string text = "mtllib a.mtl\n";
        for (const Vec4 x : cube.vertices.colwise())
            text += fmt::format("v {0} {1} {2} {3}\nvt {4} 0.5\n", x[0], x[1], x[2],
                                after_vertex(x), 0.25 + x[0] / 2.0);
        for (const Triangle& t : cube.elements)
            text += fmt::format("{3}\nf {0}/{0} {1}/{1} {2}/{2}\n", t[0] + 1, t[1] + 1, t[2] + 1,
                                before_face(centroid(cube.vertices, t)));
        return text;
    }

    static std::string tint(const Vec4& x) { return x.x() < 0.5 ? "255 0 0" : "0 0 255"; }
    static std::string nothing(const Vec4& /*x*/) { return ""; }

    static void expect_red_and_blue(const Paint* paint, const Vec4& left = {0, 0.5, 0.5, 0},
                                    const Vec4& right = {1, 0.5, 0.5, 0}) {
        ASSERT_NE(paint, nullptr);
        EXPECT_LT((paint->colour_at(left) - Vec3::UnitX()).norm(), 0.03);
        EXPECT_LT((paint->colour_at(right) - Vec3::UnitZ()).norm(), 0.03);
    }

    TriMesh cube = surface_of(cubes_at({{0, 0, 0}}));
};

TEST_F(OwnColours, ComeFromVerticesMaterialsOrATexture) {
    scratch.write(
        "a.mtl",
        "newmtl left\nKd 1 0 0\nnewmtl right\nKd 0 0 1\nnewmtl both\nmap_Kd C:\\mine\\a.ppm");
    scratch.write("a.ppm", std::string("P6 2 1 255\n\xff\0\0\0\0\xff", 17));
    expect_red_and_blue(import("a.obj", obj(tint, nothing)).paint.get());
    expect_red_and_blue(import("a.obj", obj(nothing,
                                            [](const Vec4& x) {
                                                return x.x() < 0.5 ? "usemtl left" : "usemtl right";
                                            }))
                            .paint.get());
    expect_red_and_blue(
        import("a.obj", obj(nothing, [](const Vec4&) { return "usemtl both"; })).paint.get());
    EXPECT_EQ(import("a.obj", obj(nothing, nothing)).paint, nullptr);

    std::string rows;
    for (const Vec4 x : cube.vertices.colwise())
        rows += fmt::format("{} {} {} {}\n", x[0], x[1], x[2], tint(x));
    for (const Triangle& t : cube.elements) rows += fmt::format("3 {} {} {}\n", t[0], t[1], t[2]);
    expect_red_and_blue(import("a.off", "COFF\n8 12 0\n" + rows).paint.get());
    expect_red_and_blue(
        import("a.ply",
               "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float "
               "y\nproperty float z\n"
               "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 12\n"
               "property list uchar int vertex_indices\nend_header\n" +
                   rows)
            .paint.get());
}

TEST_F(OwnColours, AreFoundUnderNamesWithHashesAndSpaces) {
    scratch.write("a.mtl", "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 0 1 # blue");
    const auto material = [](const Vec4& x) {
        return x.x() < 0.5 ? "usemtl Material #1" : "usemtl Material #2";
    };
    expect_red_and_blue(import("a.obj", obj(nothing, material)).paint.get());

    scratch.write("my map.ppm", std::string("P6 2 1 255\n\xff\0\0\0\0\xff", 17));
    std::string ply =
        "ply\nformat ascii 1.0\ncomment TextureFile my map.ppm\nelement vertex 8\n"
        "property float x\nproperty float y\nproperty float z\nproperty float s\n"
        "element face 12\nproperty list uchar int vertex_indices\nend_header\n";
    for (const Vec4 x : cube.vertices.colwise())
        ply += fmt::format("{} {} {} {}\n", x[0], x[1], x[2], 0.25 + x[0] / 2.0);
    for (const Triangle& t : cube.elements) ply += fmt::format("3 {} {} {}\n", t[0], t[1], t[2]);
    expect_red_and_blue(import("a.ply", ply).paint.get());
}

TEST_F(OwnColours, FollowATwistAndARevolution) {
    const std::string text = obj(tint, nothing);
    expect_red_and_blue(
        import("a.obj", text, {.elements = 500, .lift = {.depth = 1.0, .twist = 180.0}})
            .paint.get(),
        {0.5, 0.5, 0, 0.5}, {0.5, 0.5, 1, 0.5});
    expect_red_and_blue(
        import("a.obj", text,
               {.elements = 500, .lift = {.kind = Lift::Kind::kRevolve, .radius = 2.0}})
            .paint.get(),
        {0, 0.5, 0.5, 1.5}, {0, 0.5, 0.5, -2.5});
}

TEST_F(OwnColours, ShowInPicturesAndOutlastACutAndASaveUnlessTheSceneGivesAColour) {
    scratch.write("a.obj", obj(tint, nothing));
    const std::string body =
        "[view]\ncamera = { eye = [-3, 0.5, 0.5], target = [0, 0.5, 0.5] }\n[[body]]\nshape = { "
        "type = 'file', path = 'a.obj', elements = 500 }\n";
    scratch.write("a.toml", body + "[[event]]\ncut = { normal = [1, 0, 0, 0], offset = 0.4 }");
    ASSERT_EQ(scratch.choron("run a.toml --steps 2 --save b.toml").status, 0);
    expect_red_and_blue(
        take_snapshot(load_scene(scratch / "b.toml").start).pieces.at(1).paint.get());
    EXPECT_EQ(
        take_snapshot(load_scene(scratch.write("c.toml", body + "look.colour = '#00ff00'")).start)
            .pieces[0]
            .paint,
        nullptr);

    if (scratch.choron("render b.toml --size 3x3 -o b.png").status != 0)
        GTEST_SKIP() << "there is no OpenGL";
    const std::string pixels =
        scratch.shell("ffmpeg -v error -i b.png -f rawvideo -pix_fmt rgb24 -").out;
    EXPECT_GT(static_cast<std::uint8_t>(pixels.at(12)),
              2 * static_cast<std::uint8_t>(pixels.at(14)));
}

}  // namespace
}  // namespace choron::test
