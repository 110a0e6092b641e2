#include "scene/live_simulation.h"

#include <chrono>
#include <thread>

#include "support/scenes.h"

namespace choron::test {
namespace {

/// Waits for the thread to publish a state that meets the condition.
bool publishes(const LiveSimulation& live, const std::function<bool(const State&)>& condition) {
    for (int wait = 0; wait < 6000; ++wait) {
        if (condition(*live.status().state)) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

TEST(LiveSimulation, RunsByItselfToTheSameBitsAsAPlainRun) {
    const Scene scene = one_body("", kSmallBox);
    const LiveSimulation live(scene);
    ASSERT_TRUE(publishes(live, [](const State& state) { return state.step >= 10; }));
    const LiveSimulation::Status status = live.status();

    Simulation plain(scene);
    run(plain, status.state->step);
    EXPECT_EQ(status.state->hash(), plain.world.state.hash());
    EXPECT_EQ(status.snapshot->step, status.state->step);
}

TEST(LiveSimulation, WhilePausedItTakesCommandsAndSingleSteps) {
    const Scene scene = one_body("", kSmallBox);
    LiveSimulation live(scene);
    live.set_paused(true);
    live.restart(scene);
    live.send(SetMaterial{0, {.young = 7.0}});
    ASSERT_TRUE(publishes(
        live, [](const State& state) { return state.bodies[0].materials[0].young == 7.0; }));
    EXPECT_EQ(live.status().state->step, 0);

    live.step_once();
    live.step_once();
    live.send(RemoveBody{0});
    ASSERT_TRUE(publishes(live, [](const State& state) { return state.bodies.empty(); }));
    EXPECT_EQ(live.status().state->step, 2);
}

TEST(LiveSimulation, AFailedStepPausesItAndIsReported) {
    LiveSimulation live(one_body("", kSmallBox));
    live.send(SetMaterial{0, {.young = -1e9}});
    ASSERT_TRUE(publishes(live, [&](const State&) { return live.is_paused(); }));
    EXPECT_THAT(live.take_failure().value_or(""), HasSubstr("cannot be factored"));
}

}  // namespace
}  // namespace choron::test
