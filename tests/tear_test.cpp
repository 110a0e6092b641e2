#include "support/cuts.h"

namespace choron::test {
namespace {

/// A bar along x that is pulled to this many times its length in these steps, and then held.
Simulation pulled_bar(std::string_view shape, double stretch, int steps, double young = 1e5) {
    return Simulation(one_body(
        kFreeSpace, fmt::format("shape = {}\nmaterial = {{ young = {}, tear_stretch = 1.5 }}\n"
                                "pin = [{{ min = [-9, -9, -9, -9], max = [-0.99, 9, 9, 9] }},\n"
                                "{{ min = [0.99, -9, -9, -9], max = [9, 9, 9, 9], velocity = [{}, "
                                "0, 0, 0], stop = {} }}]",
                                shape, young, 2.0 * (stretch - 1.0) * 60.0 / steps, steps)));
}

constexpr std::string_view kBar =
    "{ type = 'box', size = [2, 0.5, 0.5, 0.5], cells = [10, 3, 3, 3] }";

TEST(Tearing, ABarThatIsPulledToJustBelowItsLimitHolds) {
    Simulation simulation = pulled_bar(kBar, 1.45, 120);
    const int vertices = measure(simulation.world.state.bodies.front()).vertices;
    const BodyMeasures held = run(simulation, 200);
    EXPECT_EQ(held.vertices, vertices);
    EXPECT_NEAR(held.volume / held.rest_volume, 1.45, 1e-3);
}

TEST(Tearing, ABarThatIsPulledFurtherPartsAcrossItsLengthAndNotIntoDust) {
    struct Case {
        std::string_view shape;
        double stretch;
        int steps;
        double young;
    };
    for (const auto& [shape, stretch, steps, young] :
         {Case{kBar, 1.55, 120, 1e5},
          {kBar, 3.0, 120, 1e5},
          {kBar, 2.5, 20, 1e7},
          {kBar, 2.5, 180, 1e4},
          {"{ type = 'box', size = [2, 1, 1, 1], cells = [4, 1, 1, 1] }", 2.0, 60, 1e5},
          {"{ type = 'box', size = [2, 1.5, 0.3, 0.3], cells = [12, 9, 2, 2] }", 2.0, 60, 1e6},
          {"{ type = 'sheet', size = [2, 1, 0.5], cells = [16, 8, 4] }", 2.0, 100, 1e5}}) {
        SCOPED_TRACE(fmt::format("{} to {} in {} steps, young {}", shape, stretch, steps, young));
        Simulation simulation = pulled_bar(shape, stretch, steps, young);
        const BodyMeasures whole = measure(simulation.world.state.bodies.front());
        const BodyMeasures torn = run(simulation, steps + 40);
        expect_valid(simulation.world.state.bodies.front());
        ASSERT_GE(torn.piece_volumes.size(), 2);
        EXPECT_GT(torn.piece_volumes[0] + torn.piece_volumes[1], 0.95 * whole.rest_volume);
        EXPECT_NEAR(torn.rest_volume / whole.rest_volume, 1.0, 1e-9);
        if (!first_piece(simulation).solid->is_sheet()) {
            EXPECT_NEAR((torn.boundary_volume - whole.boundary_volume) / whole.rest_volume, 1.1,
                        0.15);
        }
    }
}

TEST(Tearing, ACrackStartsAtANotch) {
    Simulation simulation = pulled_bar(kBar, 2.0, 120);
    execute(gash(Vec4::UnitX(), {0.5, 0.25, 0, 0}, 0.33), simulation.world.state);
    const BodyMeasures torn = run(simulation, 160);
    ASSERT_GE(torn.piece_volumes.size(), 2);
    EXPECT_NEAR(torn.piece_volumes[0] / torn.rest_volume, 0.75, 0.08);
}

TEST(Tearing, TheStrainColourIsOneAtTheLimitHoweverTheBodyIsTurned) {
    const Snapshot snapshot = take_snapshot(
        one_body(
            kFreeSpace,
            fmt::format(
                "{}stretch = [1.1, 1.6, 0.7, 1]\nrotation = [{{ plane = 'yw', degrees = 40 }}]\n"
                "material.tear_stretch = 1.8\nlook.pattern = 'strain'",
                kSmallBox))
            .start);
    EXPECT_NEAR(snapshot.pieces.front().strain.minCoeff(), 0.75, 1e-9);
    EXPECT_NEAR(snapshot.pieces.front().strain.maxCoeff(), 0.75, 1e-9);
}

}  // namespace
}  // namespace choron::test
