#include <chrono>
#include <thread>

#include "base/notices.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Million, StandsOnTheFloorAndIsCutInTwo) {
    Simulation simulation(load_scene("million"));
    simulation.step();
    simulation.obey(Cut{{.plane = {Vec4::UnitX(), 0.11}}, 0.5});
    const BodyMeasures halves = run(simulation, 2);
    EXPECT_GT(halves.elements, 921'984);
    ASSERT_EQ(halves.piece_volumes.size(), 2);
    EXPECT_NEAR(halves.piece_volumes[0], 0.61, 1e-3);
    EXPECT_NEAR(halves.rest_volume, 1.0, 1e-9);
    EXPECT_GT(halves.bounds.min.y(), -1e-3);
    EXPECT_EQ(halves.inverted, 0);
}

TEST(SlowStart, TellsItsStagesAndGoesOnAfterAnInterruption) {
    std::vector<std::string> stages;
    bool stops = true;
    const Listener listener(
        [&](std::string_view stage, double part_done) {
            stages.emplace_back(stage);
            if (stops && part_done > 0.0) throw Error("stopped");
        },
        [](const std::string&) {});
    Simulation simulation(
        one_body(kFreeSpace, "shape = { type = 'box', cells = [10, 10, 10, 10] }"));
    EXPECT_EQ(error_of([&] { simulation.step(); }), "stopped");
    EXPECT_THAT(stages, testing::IsSupersetOf({"Making its mesh", "Preparing the solver"}));
    stops = false;
    simulation.step();
    EXPECT_EQ(simulation.world.state.step, 1);
    EXPECT_EQ(stages.back(), "");
}

TEST(SlowStart, ASceneThatCannotFitInMemoryIsRefusedAtOnce) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer reserves terabytes of addresses";
#endif
    const Scratch scratch;
    scratch.write("a.toml", "[[body]]\nshape = { type = 'box', cells = [21, 21, 21, 21] }");
    const Outcome outcome = scratch.shell("ulimit -v 1400000; $CHORON run a.toml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, StartsWith("a.toml:2: 4667544 elements need more than 1.6 GB"));
}

TEST(SerialMeter, CountsWhatIsOutsideLoopsAndAnItemThatIsTooLong) {
    const auto wait = [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
    SerialMeter meter;
    wait();
    parallel_for(1, [&](std::size_t) { wait(); });
    EXPECT_EQ(meter.parallel_ms(), 0.0);

    // Whatever the items take, all but the longest of them is saved.
    std::array<double, 4> ms{};
    const Stopwatch whole;
    parallel_for(ms.size(), [&](std::size_t i) {
        const Stopwatch stopwatch;
        wait();
        ms[i] = stopwatch.ms();
    });
    EXPECT_GT(meter.parallel_ms(), 3 * 5.0);
    EXPECT_LT(meter.parallel_ms(), (whole.ms() - std::ranges::max(ms)) * 16.0 / 15.0);
}

}  // namespace
}  // namespace choron::test
