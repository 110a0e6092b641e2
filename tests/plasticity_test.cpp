#include <Eigen/LU>
#include <cmath>

#include "recording/recording_file.h"
#include "scene/save.h"
#include "support/bodies.h"
#include "support/cuts.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

/// A bar of length 1 is pulled by so much in a second, and let go half a second later.
Scene pulled_bar(std::string_view material, double pull, std::string_view world = "",
                 std::string_view cells = "8, 1, 1, 1") {
    return one_body(
        fmt::format("{}damping = 20\n{}", kFreeSpace, world),
        fmt::format("shape = {{ type = 'box', size = [1, 0.05, 0.05, 0.05], cells = [{}] }}\n"
                    "material = {{ young = 1e7, {} }}\n"
                    "pin = [{{ min = [-9, -9, -9, -9], max = [-0.499, 9, 9, 9] }},"
                    "{{ min = [0.499, -9, -9, -9], max = [9, 9, 9, 9], velocity = [{}, 0, 0, 0], "
                    "stop = 60 }}]\n"
                    "[[event]]\nstep = 90\nunpin = {{}}",
                    cells, material, pull));
}

double length_of(const BodyMeasures& bar) {
    return bar.bounds.size().x();
}

TEST(Plasticity, EveryModelSpringsBackFromBelowItsYieldAndKeepsTheRestAndItsVolume) {
    for (const std::string_view model : kModelNames) {
        SCOPED_TRACE(model);
        const std::string material =
            fmt::format("model = '{}', yield_strain = 0.02, hardening = 0.1", model);
        EXPECT_NEAR(length_of(run(pulled_bar(material, 0.018), 120)), 1.0, 2e-4);
        const BodyMeasures drawn = run(pulled_bar(material, 0.2), 120);
        EXPECT_NEAR(std::log(length_of(drawn)), std::log(1.2 / 1.02) / 1.1, 0.004);
        EXPECT_NEAR(drawn.volume / drawn.rest_volume, 1.0, 0.01);
    }
}

TEST(Plasticity, HardensAsMuchAsItIsToldOnAllThreeSolvers) {
    for (const std::string_view solver : kCpuSolvers) {
        for (const double hardening : {0.3, 2.0}) {
            const Scene bar =
                pulled_bar(fmt::format("yield_strain = 0.05, hardening = {}", hardening), 0.3,
                           fmt::format("solver = '{}'", solver));
            EXPECT_NEAR(std::log(length_of(run(bar, 120))),
                        std::log(1.3 / 1.05) / (1.0 + hardening), 0.005)
                << solver;
        }
    }
}

TEST(Plasticity, AnElasticBodyHasNoPlasticState) {
    Simulation simulation(pulled_bar("poisson = 0", 0.3));
    EXPECT_NEAR(length_of(run(simulation, 120)), 1.0, 1e-3);
    EXPECT_EQ(first_piece(simulation).plastic, nullptr);
}

double summed_lengths(const State& state) {
    double sum = 0.0;
    for (const Piece& piece : state.bodies.front().pieces)
        sum += piece.solid->bounds(piece.x()).size().x();
    return sum;
}

TEST(Plasticity, OutlastsCutsDownToAffineFragmentsAndUndo) {
    Simulation simulation(
        pulled_bar("yield_strain = 0.02, hardening = 0.3", 0.5, "contact = false", "16, 1, 1, 1"));
    State& state = simulation.world.state;
    const BodyMeasures drawn = run(simulation, 120);
    const double length = length_of(drawn);
    ASSERT_GT(length, 1.3);
    for (const double x : {-0.3, 0.1, 0.14, 0.12})
        execute(cut_along(Vec4::UnitX(), drawn.centre.x() + x), state);
    EXPECT_EQ(std::ranges::count_if(state.bodies[0].pieces,
                                    [](const Piece& own) { return own.solid->is_affine(); }),
              2);
    run(simulation, 30);
    EXPECT_NEAR(summed_lengths(state), length, 0.005);
    for (int i = 0; i < 4; ++i) execute(Undo{}, state);
    EXPECT_NEAR(length_of(run(simulation, 30)), length, 1e-3);
}

TEST(Plasticity, OutlastsACutInACage) {
    Simulation simulation(one_body(
        fmt::format("{}damping = 20\ncontact = false", kFreeSpace),
        "shape = { type = 'duocylinder', elements = 100 }\nstretch = [1.5, 0.87, 0.87, 0.87]\n"
        "material = { yield_strain = 0.01, young = 1e3 }"));
    ASSERT_NE(first_piece(simulation).solid->detail, nullptr);
    const double length = length_of(run(simulation, 90));
    ASSERT_GT(length, 1.3);
    execute(cut_along(Vec4::UnitY(), 0.03), simulation.world.state);
    const BodyMeasures after = run(simulation, 60);
    EXPECT_EQ(after.piece_volumes.size(), 2);
    EXPECT_NEAR(length_of(after), length, 0.02);
}

TEST(Plasticity, IsSavedAndRecordedToTheBit) {
    const Scratch folder;
    const Scene scene = pulled_bar("yield_strain = 0.02, hardening = 0.1", 0.3);
    const std::vector<State> live = record(scene, 75, folder / "bar.chrec");
    const RecordedStep moment =
        FrameSource::of(open_recording(folder / "bar.chrec").recording)->recorded(60);
    ASSERT_TRUE(moment.is_checkpoint);
    Simulation resumed(scene, moment.state);
    run(resumed, 15);
    EXPECT_EQ(resumed.world.state.hash(), live[75].hash());

    const double length = length_of(run(resumed, 45));
    save_as_scene(folder / "bar.toml", resumed.world.state, {});
    const Scene saved = load_scene(folder / "bar.toml");
    EXPECT_EQ(saved.start.bodies[0].materials, scene.start.bodies[0].materials);
    EXPECT_NEAR(length_of(run(saved, 60)), length, 1e-4);
}

TEST(Plasticity, ABarThatTearsHasBeenDrawnOutFirst) {
    Simulation simulation(pulled_bar("yield_strain = 0.02, hardening = 0.3, tear_stretch = 1.3",
                                     0.6, "contact = false"));
    EXPECT_EQ(run(simulation, 120).piece_volumes.size(), 2);
    EXPECT_GT(summed_lengths(simulation.world.state), 1.15);
}

TEST(Plasticity, ASheetIsRefusedIt) {
    EXPECT_THAT(
        error_of([] { one_body("", "shape = { type = 'sheet' }\nmaterial.yield_strain = 0.1"); }),
        HasSubstr("only solids flow"));
}

}  // namespace
}  // namespace choron::test
