#include "support/bodies.h"

namespace choron::test {
namespace {

/// Two stacks of two boxes, well apart, that have fallen asleep. Bodies 0 and 2 are the lower ones.
class Sleepers : public testing::Test {
protected:
    void SetUp() override {
        run(simulation, 40);
        ASSERT_THAT(asleep(), ElementsAre(1, 1, 1, 1));
    }

    std::vector<int> asleep() const {
        std::vector<int> counts;
        counts.reserve(simulation.world.state.bodies.size());
        for (const Body& own : simulation.world.state.bodies) counts.push_back(measure(own).asleep);
        return counts;
    }

    std::vector<int> asleep_after(const Command& command, int steps = 1) {
        execute(command, simulation.world.state);
        run(simulation, steps);
        return asleep();
    }

    Simulation simulation{
        scene_of("", body("rigid", {0, 0.5, 0, 0}) + body("rigid", {0, 1.5, 0, 0}) +
                         body("rigid", {3, 0.5, 0, 0}) + body("rigid", {3, 1.5, 0, 0}))};
};

TEST_F(Sleepers, KeepTheirContactsAndTheirBits) {
    const std::uint64_t hash = simulation.world.state.hash();
    run(simulation, 10);
    EXPECT_EQ(simulation.world.state.hash(), hash);
    const ContactCount count = count_contacts(simulation.world.state);
    EXPECT_EQ(count.pairs, 4);
    EXPECT_EQ(count.points, 4 * 8);
}

TEST_F(Sleepers, ACommandThatTouchesNothingWakesNothing) {
    EXPECT_THAT(asleep_after(Cut{{.plane = {Vec4::UnitX(), 1.5}}}), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(asleep_after(SetLook{0, default_look(3)}), ElementsAre(1, 1, 1, 1));
    EXPECT_THAT(asleep_after(Erase{{{0, 9, 0, 0}, 0.3}}), ElementsAre(1, 1, 1, 1));
}

TEST_F(Sleepers, ACutWakesItsOwnStack) {
    EXPECT_THAT(asleep_after(Cut{{.plane = {Vec4::UnitX(), 0.1}}}), ElementsAre(0, 0, 1, 1));
    run(simulation, 40);
    EXPECT_THAT(asleep(), ElementsAre(2, 2, 1, 1));
}

TEST_F(Sleepers, SoDoAHandAPinAPokeAndAChangeOfMaterial) {
    EXPECT_THAT(asleep_after(Drag{{3, 2, 0, 0}, {3, 2, 0, 0}, 2}), ElementsAre(1, 1, 0, 0));
    run(simulation, 60);
    EXPECT_THAT(asleep_after(PinDown{{{0, 2, 0, 0}, 0.1}}), ElementsAre(0, 0, 1, 1));
    run(simulation, 60);
    EXPECT_THAT(asleep_after(SetMaterial{2, {.density = 10}}), ElementsAre(1, 1, 0, 0));
    run(simulation, 60);
    const Indenter poke{.tip = {3.5, 1.5, 0, 0},
                        .direction = -Vec4::UnitX(),
                        .radius = 0.2,
                        .full_depth = 0.1,
                        .steps = 5};
    EXPECT_THAT(asleep_after(poke, 5), ElementsAre(1, 1, 0, 0));
    EXPECT_LT(nth(simulation, 3).centre.x(), 2.91);
}

TEST_F(Sleepers, WhatRestedOnSomethingThatGoesFalls) {
    EXPECT_THAT(asleep_after(Erase{{{0, 0, 0, 0}, 1.35}}, 5), ElementsAre(0, 0, 1, 1));
    EXPECT_LT(nth(simulation, 1).momentum.y(), 0.0);
    asleep_after(RemoveBody{2}, 60);
    EXPECT_NEAR(nth(simulation, 2).centre.y(), 0.5, 1e-3);
}

TEST_F(Sleepers, ANewObstacleWakesWhatItIsPutIn) {
    const Body obstacle = scene_of("", body("static", {3.9, 0.5, 0, 0})).start.bodies[0];
    EXPECT_THAT(asleep_after(AddBody{obstacle}, 25), ElementsAre(1, 1, 0, 0, 0));
    EXPECT_LT(max_penetration(simulation.world.state), 2e-3);
}

TEST_F(Sleepers, NewSettingsWakeAll) {
    Settings settings = simulation.world.state.settings;
    settings.floor = -1.0;
    EXPECT_THAT(asleep_after(SetSettings{settings}), ElementsAre(0, 0, 0, 0));
}

TEST(Sleep, NothingFreezesThatDriftsHoweverSlowly) {
    const BodyMeasures end =
        run(scene_of(kFreeSpace, body("rigid", Vec4::Zero(), "velocity = [1e-6, 0, 0, 0]")), 120);
    EXPECT_NEAR(end.centre.x(), 2e-6, 1e-12);
}

}  // namespace
}  // namespace choron::test
