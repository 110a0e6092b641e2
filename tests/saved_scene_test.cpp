#include "archive/body_file.h"
#include "scene/reading/table.h"
#include "scene/save.h"
#include "support/cuts.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

TEST(SavedScene, GoesOnAsTheWorldWouldHave) {
    const Scratch scratch;
    Simulation simulation(one_body("friction = 0.3\ndamping = 1", std::string(kSmallBox) + R"(
        name = "a \"b\" {} \\ é\n"
        position = [0, 0.6, 0, 0]
        material = { young = 3e5, tear_stretch = 4 }
        look = { pattern = 'melon', colour = '#123456' }
        pin = { min = [0.4, -9, -9, -9], max = [9, 9, 9, 9], velocity = [0, 0.2, 0, 0], stop = 60 }
        [[event]]
        cut = { normal = [1, 0, 0, 0.1] })"));
    run(simulation, 50);
    ASSERT_TRUE(simulation.world.can_be_resumed());
    const View view{Random().rotation(), {1, 2, 3, 4}, 0.5, Camera{{1, 2, 3}, {0, 1, 0}, 50}};
    save_as_scene(scratch / "it's here.toml", simulation.world.state, view);

    const Scene saved = load_scene(scratch / "it's here.toml");
    EXPECT_TRUE(saved.view.frame().matrix().isApprox(view.frame().matrix(), 1e-10));
    EXPECT_EQ(saved.view.camera, view.camera);
    const Body& body = simulation.world.state.bodies[0];
    EXPECT_EQ(saved.start.bodies[0].name, body.name);
    EXPECT_EQ(saved.start.bodies[0].look.colour, body.look.colour);

    Simulation again(saved);
    run(again, 20);
    run(simulation, 20);
    EXPECT_EQ(again.world.state.hash(), simulation.world.state.hash());
}

TEST(SavedScene, ItsBodiesCanBeMovedAndMistakesAreNamed) {
    const Scratch scratch;
    scratch.write("tiny.toml", kTinyScene);
    ASSERT_EQ(scratch.choron("run tiny.toml --steps 5 --save out.toml").status, 0);
    const std::string text = read_file(scratch / "out.toml");
    const auto edited = [&](const std::string& edit) {
        return load_scene(scratch.write("out.toml", edit));
    };
    EXPECT_LT((measure(edited(text + "position = [1, 2, 3, 4]").start.bodies[0]).centre -
               Vec4(1, 2, 3, 4))
                  .norm(),
              1e-9);
    EXPECT_THAT(error_of([&] { edited(text + "spin.xy = 1"); }), HasSubstr("keeps its own motion"));

    const std::string bodies = read_file(scratch / "out.chbody");
    scratch.write("out.chbody", bodies.substr(0, bodies.size() - 1));
    EXPECT_THAT(error_of([&] { edited(text); }),
                HasSubstr("out.chbody: the file has been cut short"));
    std::filesystem::remove(scratch / "out.chbody");
    EXPECT_THAT(error_of([&] { edited(text); }),
                AllOf(HasSubstr("out.toml:"), HasSubstr("there is no file")));
}

TEST(SavedScene, ACutBodyWhoseFacesLieOutsideItsElementsIsRefused) {
    const Scratch scratch;
    const auto error_after = [&](const auto& forge) {
        State state = one_body(kFreeSpace, kSmallBox).start;
        execute(cut_along({1, 0.2, 0.3, 0.1}, 0.1), state);
        const auto solid = std::make_shared<Solid>(*state.bodies[0].pieces[0].solid);
        forge(*solid);
        state.bodies[0].pieces[0].solid = solid;
        BodyFile::write(scratch / "a.chbody", state.bodies);
        return error_of([&] { BodyFile(scratch / "a.chbody").read(0); });
    };
    const auto rename_vertices = [](CutMesh& cut_mesh) {
        for (Ancestry& vertex : cut_mesh.ancestry) ++vertex.origin;
    };
    const auto move_a_point = [](CutMesh& cut_mesh) {
        std::get<0>(cut_mesh.lattice.tables()).edit(0).origins[0] += 1000;
    };
    const auto swap_two_roots = [](CutMesh& cut_mesh) {
        SharedVector<int>& roots = std::get<3>(cut_mesh.lattice.tables());
        std::swap(roots.edit(0), roots.edit(roots.size() - 1));
    };
    EXPECT_EQ(error_after([](CutMesh&) {}), "no error");
    EXPECT_THAT(error_after(rename_vertices), HasSubstr("a.chbody: "));
    EXPECT_THAT(error_after(move_a_point), HasSubstr("a.chbody: "));
    EXPECT_THAT(error_after(swap_two_roots), HasSubstr("a.chbody: "));
}

// The limits are those of RFC 3629, section 4.
TEST(SavedScene, APathIsWrittenExactlyOrRefused) {
    for (const std::string path : {"", "a\\b", "\xC2\xA9", "\xE0\xA0\x80", "\xED\x9F\xBF",
                                   "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF"})
        EXPECT_EQ(Table::parse("a = " + toml_path(path), "a.toml").require("a").text(), path);
    for (const std::string path : {"/a/\xE9", "\xE9.obj", "\x80", "\xC1\xBF", "\xE0\x9F\xBF",
                                   "\xED\xA0\x80", "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xFF"})
        EXPECT_THAT(error_of([&] { toml_path(path); }), HasSubstr("not UTF-8"));
}

TEST(SavedScene, ALatin1NameIsRefusedForItsFileAndMarkedInABody) {
    const Scratch scratch;
    State world = parse_scene(kTinyScene, "a.toml").start;
    world.bodies[0].name = "caf\xE9 2";
    EXPECT_THAT(error_of([&] { save_as_scene(scratch / "caf\xE9.toml", world, {}); }),
                HasSubstr("not UTF-8"));
    EXPECT_TRUE(scratch.files().empty());
    save_as_scene(scratch / "a.toml", world, {});
    EXPECT_EQ(load_scene(scratch / "a.toml").start.bodies.at(0).name, "caf\uFFFD 2");
}

TEST(SavedScene, TheVersion5FixtureOpensWhole) {
    const Scene scene = load_scene(project_file("tests/fixtures/bodies-version-5-tools.toml"));
    const BodyMeasures box = run(scene, 5);
    EXPECT_THAT(box.piece_volumes,
                ElementsAre(testing::DoubleNear(0.75, 1e-9), testing::DoubleNear(0.25, 1e-9)));
    EXPECT_NEAR(box.momentum.z(), 1000 * 0.5, 1e-3);
    const Body& sheet = scene.start.bodies.at(1);
    EXPECT_NEAR(measure(sheet).mass, 2.0, 1e-9);
    EXPECT_EQ(sheet.pins.at(0).velocity, Vec4(0.1, 0, 0, 0));

    const Body picked = parse_scene(
                            "[[body]]\nshape = { type = 'saved', path = "
                            "'bodies-version-5-tools.chbody', index = 1 }\n"
                            "material.tear_stretch = false",
                            scene.source)
                            .start.bodies.at(0);
    EXPECT_EQ(picked.name, "sheet");
    EXPECT_EQ(picked.materials.at(0),
              (Material{.density = 2, .young = 1e3, .mass_damping = 0, .stiffness_damping = 0}));
}

}  // namespace
}  // namespace choron::test
