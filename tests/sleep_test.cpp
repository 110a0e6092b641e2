#include "support/bodies.h"
#include "support/cuts.h"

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
    for (const char* const kind : {"rigid", "soft"}) {
        const BodyMeasures end =
            run(scene_of(kFreeSpace, body(kind, Vec4::Zero(), "velocity = [1e-6, 0, 0, 0]")), 120);
        EXPECT_NEAR(end.centre.x(), 2e-6, 1e-12) << kind;
    }
}

/// The same stacks, but soft.
class SoftSleepers : public Sleepers {
protected:
    void SetUp() override {
        std::string bodies;
        for (const double x : {0.0, 3.0}) {
            for (const double y : {0.5, 1.5})
                bodies += body("soft", {x, y, 0, 0}, "material.young = 1e6");
        }
        simulation = Simulation(scene_of("damping = 4", bodies));
        run(simulation, 200);
        ASSERT_THAT(asleep(), ElementsAre(1, 1, 1, 1));
    }
};

TEST_F(SoftSleepers, KeepTheirBitsUntilACutWakesItsOwnStack) {
    const std::uint64_t hash = simulation.world.state.hash();
    run(simulation, 10);
    EXPECT_EQ(simulation.world.state.hash(), hash);
    EXPECT_THAT(asleep_after(Cut{{.plane = {Vec4::UnitX(), 0.1}}}), ElementsAre(0, 0, 1, 1));
}

TEST_F(SoftSleepers, AHandLiftsOne) {
    EXPECT_THAT(asleep_after(Drag{{3, 1.9, 0, 0}, {3, 3, 0, 0}, 30}), ElementsAre(1, 1, 0, 0));
    run(simulation, 28);
    EXPECT_GT(nth(simulation, 3).centre.y(), 2.0);
}

TEST_F(SoftSleepers, ABlowWakesThemInTimeToTakeIt) {
    const Body thrown =
        scene_of("", body("rigid", {6, 1.5, 0, 0}, "velocity = [-20, 0, 0, 0]")).start.bodies[0];
    EXPECT_THAT(asleep_after(AddBody{thrown}, 10), ElementsAre(1, 1, 0, 0, 0));
    EXPECT_LT(nth(simulation, 3).momentum.x(), -nth(simulation, 3).mass);
    EXPECT_LT(max_penetration(simulation.world.state), 0.02);
}

TEST_F(SoftSleepers, WhatRestedOnSomethingThatGoesFalls) {
    asleep_after(RemoveBody{2}, 120);
    EXPECT_NEAR(nth(simulation, 2).centre.y(), 0.5, 0.01);
}

TEST(Sleep, AHeapOfSoftPiecesSleepsWhereItSettled) {
    Simulation simulation(
        scene_of("damping = 8\nwalls = { min = [-1, 0, -1, -1], max = [1, 9, 1, 1] }",
                 body("soft", {0, 0.5, 0, 0}, "material.young = 3e5", "{ type = 'box' }")));
    for (const Cut& cut :
         {cut_along({1, 0.04, -0.08, -0.12}, 0.07), cut_along({-0.17, 0.7, 0.62, 0.32}, 0.36),
          cut_along({0.16, 0.9, -0.07, 0.39}, 0.65)}) {
        execute(cut, simulation.world.state);
        run(simulation, 5);
    }
    const BodyMeasures end = run(simulation, 600);
    EXPECT_EQ(end.asleep, std::ssize(simulation.world.state.bodies[0].pieces));
    EXPECT_GT(end.asleep, 5);
    EXPECT_LT(max_penetration(simulation.world.state), 0.02);
}

}  // namespace
}  // namespace choron::test
