#include "scene/save.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

constexpr std::string_view kBarWithAnEnd =
    "shape = { type = 'box', size = [0.25, 1, 0.25, 0.25], cells = [1, 8, 1, 1] }\n"
    "pin = { min = [-9, 0.49, -9, -9], max = [9, 9, 9, 9] }\n";

// The stress rises evenly up each half, and the energy is its square over twice young.
TEST(Regions, ABarOfTwoMaterialsHangsToItsClosedForm) {
    const BodyMeasures bar = run(one_body("floor = false", std::string(kBarWithAnEnd) + R"(
        material = { model = 'neo-hookean', young = 4e6, poisson = 0 }
        [[body.region]]
        min = [-9, -9, -9, -9]
        max = [9, 0, 9, 9]
        material = { model = 'stvk', young = 1e6, density = 3000 })"),
                                 120);
    const auto energy = [](double low, double high, double young) {
        return (low * low + low * high + high * high) / 3.0 / (2.0 * young) * 0.5 / 64.0;
    };
    const double middle = 3000 * 9.81 * 0.5;
    EXPECT_NEAR(bar.elastic_energy /
                    (energy(0, middle, 1e6) + energy(middle, middle + 1000 * 9.81 * 0.5, 4e6)),
                1.0, 0.03);
    EXPECT_NEAR(bar.mass, 2000 / 64.0, 1e-9);
}

TEST(Regions, ARindIsAsThickAsAskedAndIsKeptByCutsAndSavedScenes) {
    Simulation simulation(one_body(kFreeSpace, R"(
        shape = { type = 'box', cells = [4, 4, 4, 4] }
        position = [5, 0, 0, 0]
        rotation = { plane = 'xw', degrees = 30 }
        region = { rind = 0.25, material.density = 2000 }
        [[event]]
        cut = { normal = [0, 1, 0, 0], offset = 0.1 })"));
    const double mass = 2000 - 1000 * std::pow(0.5, 4);
    EXPECT_NEAR(run(simulation, 0).mass, mass, 1e-6);
    const BodyMeasures halves = run(simulation, 2);
    EXPECT_EQ(halves.piece_volumes.size(), 2);
    EXPECT_NEAR(halves.mass, mass, 1e-6);

    const Scratch scratch;
    save_as_scene(scratch / "a.toml", simulation.world.state, {});
    EXPECT_NEAR(run(load_scene(scratch / "a.toml"), 1).mass, mass, 1e-6);
}

// The inner 16 cells have their elements' centres 0.27 from the middle, and the others 0.4 or more.
TEST(Regions, ABallTakesTheElementsInItAndTheLastRegionWins) {
    const BodyMeasures body = run(one_body("", R"(
        shape = { type = 'box', cells = [4, 4, 4, 4] }
        region = [{ rind = 9, material.density = 1 },
                  { centre = [0, 0, 0, 0], radius = 0.3, material.density = 101 }])"),
                                  0);
    EXPECT_NEAR(body.mass, 1 + 100 / 16.0, 1e-9);
}

TEST(Regions, OnlyTheOneThatCanTearDoes) {
    const BodyMeasures bar =
        run(one_body(std::string(kFreeSpace) + "damping = 3", std::string(kBarWithAnEnd) + R"(
        region = { min = [-9, 0.125, -9, -9], max = [9, 0.375, 9, 9], material.tear_stretch = 1.3 }
        [[event]]
        grab = { from = [0, -0.5, 0, 0], to = [0, -2, 0, 0], steps = 150 })"),
            150);
    ASSERT_EQ(bar.piece_volumes.size(), 2);
    EXPECT_NEAR(bar.piece_volumes[1] / bar.rest_volume, 0.25, 0.125);
}

TEST(Regions, MistakesAreNamed) {
    for (const auto& [keys, cause] : std::map<std::string, std::string>{
             {"rind = 0.01, material = 'rubber'", "too thin for cells that are 0.333 across"},
             {"material = 'rubber'", "needs a rind, a min and max"},
             {"rind = 0.4", "needs the key \"material\""},
             {"radius = 1, material = 'foam'", "needs the key \"centre\""},
             {"rind = 0.4, material.stiffness_damping = 1", "holds for a whole body"}}) {
        const std::string body = fmt::format("{}region = {{ {} }}", kSmallBox, keys);
        EXPECT_THAT(error_of([&] { one_body("", body); }), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace choron::test
