#include "scene/material_file.h"

#include "support/recordings.h"

namespace choron::test {
namespace {

Material named_in_scene(const Scratch& scratch, std::string_view value) {
    const std::string text = fmt::format(
        "[[body]]\nshape = {{ type = 'box', cells = [1, 1, 1, 1] }}\nmaterial = {}", value);
    return load_scene(scratch.write("scene.toml", text)).start.bodies[0].materials[0];
}

TEST(MaterialFile, TheVersion1FixtureOpensWhole) {
    const Material expected{.model = Model::kSpline,
                            .density = 900,
                            .young = 5e4,
                            .poisson = 0.25,
                            .bending = 2,
                            .tear_stretch = 1.8,
                            .parameters = {.f = {{0.5, -1}, {1, 0}, {2, 3}},
                                           .g = {{0, 0}, {2, 0.2}},
                                           .h = {{1, 0}, {2, 1}}},
                            .mass_damping = 0.5,
                            .stiffness_damping = 0.01};
    EXPECT_EQ(load_material(project_file("tests/fixtures/material-version-1.toml")), expected);
}

TEST(MaterialFile, ScenesNamePresetsModelsAndFilesBesideThem) {
    const Scratch scratch;
    Material flesh = load_material("flesh");
    scratch.write("mine.toml", material_file_text(flesh, R"(a "b" {} \)"));
    EXPECT_EQ(named_in_scene(scratch, "'mine.toml'"), flesh);
    EXPECT_EQ(named_in_scene(scratch, "'Flesh'"), flesh);
    EXPECT_EQ(named_in_scene(scratch, "'ogden'"), Material{.model = Model::kOgden});
    flesh.parameters.stiffening = 3;
    EXPECT_EQ(named_in_scene(scratch, "{ from = 'mine.toml', stiffening = 3 }"), flesh);
}

TEST(MaterialFile, MistakesAreNamedWhereTheyAre) {
    const Scratch scratch;
    scratch.write("new.toml", "version = 2");
    scratch.write("wet.toml", "young = 1\npoisson = 0.49");
    scratch.write("empty.toml", "\n");
    scratch.write("loop.toml", "from = 'loop.toml'");
    for (const auto& [value, cause] : std::map<std::string, std::string>{
             {"'ruber'", R"(scene.toml:3: unknown material "ruber"; did you mean "rubber"?)"},
             {"'gone.toml'", "scene.toml:3: there is no material file"},
             {"'new.toml'", "new.toml:1: version 2 needs a newer Choron"},
             {"'wet.toml'", "wet.toml:2: poisson must be below 1/3: a 4D solid"},
             {"'empty.toml'", "empty.toml: the material file is empty"},
             {"'loop.toml'", "loop.toml:1: unknown key"}}) {
        const std::string& own = value;
        EXPECT_THAT(error_of([&] { named_in_scene(scratch, own); }), HasSubstr(cause));
    }
}

TEST(MaterialFile, EveryPresetSurvivesAFallOnItsCorner) {
    for (const std::string_view name : preset_names()) {
        const BodyMeasures body =
            run(one_body("", fmt::format("{}position = [0, 1.6, 0, 0]\nmaterial = '{}'\n"
                                         "rotation = [{{ plane = 'xy', degrees = 30 }}, {{ plane = "
                                         "'yw', degrees = 20 }}]",
                                         kSmallBox, name)),
                300);
        EXPECT_EQ(body.inverted, 0) << name;
        EXPECT_NEAR(body.volume, 1.0, 0.05) << name;
    }
}

TEST(MaterialFile, TheCommandsListPrintAndConvert) {
    const Scratch scratch;
    const std::string list = scratch.choron("material list").out;
    for (const std::string_view model : kModelNames)
        EXPECT_THAT(list, HasSubstr(std::string(model) + " "));
    EXPECT_EQ(scratch.choron("material list --json").json()["presets"].size(), presets().size());
    EXPECT_EQ(load_material(scratch.write("a.toml", scratch.choron("material list foam").out)),
              load_material("foam"));

    ASSERT_EQ(scratch.choron("material convert jelly --young 7 -o b.toml").status, 0);
    EXPECT_EQ(load_material(scratch / "b.toml").model, Model::kSpline);
    EXPECT_EQ(load_material(scratch / "b.toml").young, 7);
    EXPECT_THAT(scratch.choron("material convert rubber").err, HasSubstr("no spline equals it"));
    EXPECT_EQ(scratch.choron("material").status, 2);
}

}  // namespace
}  // namespace choron::test
