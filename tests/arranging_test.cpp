#include "bodies/joining.h"
#include "document/clearance.h"
#include "document/document.h"
#include "document/edits.h"
#include "snapshot/annotations.h"
#include "snapshot/outline.h"
#include "support/cuts.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

std::string rigid_box(std::string_view size, std::string_view position,
                      std::string_view more = "") {
    return fmt::format(
        "[[body]]\nkind = 'rigid'\nshape = {{ type = 'box', size = [{}], cells = [1, 1, 1, 1] "
        "}}\nposition = [{}]\n{}\n",
        size, position, more);
}

/// Of the first body.
std::optional<double> clearance_in(const std::string& text) {
    const State state = parse_scene(text, "a.toml").start;
    return clearance(state.bodies.front(), state.bodies, state.settings.floor);
}

TEST(Clearance, IsExactWhereNoVertexIsOverTheOtherBody) {
    const std::string beam = rigid_box("4, 0.2, 0.2, 0.2", "0, 3, 0, 0");
    EXPECT_NEAR(clearance_in(beam + rigid_box("0.2, 1, 4, 4", "0, 0.5, 0, 0")).value_or(0), 1.9,
                1e-9);
    // The highest edge of a unit square that is turned by 45 degrees is sqrt(1/2) above its middle.
    EXPECT_NEAR(clearance_in(beam + rigid_box("1, 1, 4, 4", "0, 1, 0, 0",
                                              "rotation = { plane = 'xy', degrees = 45 }"))
                    .value_or(0),
                1.9 - std::sqrt(0.5), 1e-9);
}

TEST(Clearance, MissesWhatIsBesideItInAnyDirectionOrAboveItAndRisesOutOfWhatItIsIn) {
    const std::string box = rigid_box("1, 1, 1, 1", "0, 2, 0, 0");
    for (const char* place : {"1, 0.5, 0, 0", "0, 0.5, 0, 1", "0, 3.2, 0, 0"})
        EXPECT_NEAR(clearance_in(box + rigid_box("1, 1, 1, 1", place)).value_or(0), 1.5, 1e-9)
            << place;
    EXPECT_NEAR(clearance_in(box + rigid_box("1, 1, 1, 1", "0, 1.25, 0, 0")).value_or(0), -0.25,
                1e-9);
    EXPECT_EQ(clearance_in("world.floor = false\n" + box), std::nullopt);
}

TEST(Arranging, SeveralBodiesAreSetDownIntoAStack) {
    Document document(
        rigid_box("1, 1, 1, 1", "0, 9, 0, 0") + rigid_box("1, 1, 1, 1", "0.2, 3, 0, 0"), "a.toml");
    document.edit([](Transaction& edit) { set_down(edit, {0, 1}, edit.built()->scene.start); });
    EXPECT_THAT(document.set_up()->text.text(),
                AllOf(HasSubstr("[0, 1.5, 0, 0]"), HasSubstr("[0.2, 0.5, 0, 0]")));
}

TEST(Arranging, PinsRegionsAndJointsComeAlongWithAnyMotion) {
    Document document(R"(world = { floor = false, gravity = [0, 0, 0, 0] }
        [[body]]
        shape = { type = 'box', cells = [2, 2, 2, 2] }
        rotation = { plane = 'zw', degrees = 20 }
        pin = { min = [0.4, -9, -9, -9], max = [9, 9, 9, 9], spin.yz = 1, velocity = [0.3, 0, 0, 0] }
        region = { min = [-9, 0, -9, -9], max = [9, 9, 9, 9], material.density = 3000 }
        [[joint]]
        type = 'hinge'
        bodies = 'body 1'
        at = [-0.4, 0.03, 0.07, 0.11]
        plane = 'yz')",
                      "a.toml");
    const State still = document.scene().start;
    const Frame motion{Random().rotation(), {1, 2, 3, 4}};
    document.edit([&](Transaction& edit) { move_bodies(edit, {0}, motion); });
    const State& moved = document.scene().start;
    EXPECT_NEAR(measure(moved.bodies[0]).mass, 2000.0, 1e-6);
    EXPECT_LT((measure(moved.bodies[0]).centre - motion * measure(still.bodies[0]).centre).norm(),
              1e-5);
    EXPECT_EQ(moved.bodies[0].pieces[0].pinned_flags(), still.bodies[0].pieces[0].pinned_flags());

    const auto after_a_second = [](Pin pin) {
        pin.time_moved = 1.0;
        return pin.placement();
    };
    EXPECT_LT(((after_a_second(moved.bodies[0].pins[0]) * motion).matrix() -
               (motion * after_a_second(still.bodies[0].pins[0])).matrix())
                  .norm(),
              1e-4);
    const JointFrame& pivot = moved.joints[0].ends[1].rest;
    EXPECT_LT((pivot.origin - motion * Vec4(-0.4, 0.03, 0.07, 0.11)).norm(), 1e-5);
    EXPECT_LT((pivot.axes.leftCols<2>() - motion.rotation.middleCols<2>(1)).norm(), 1e-5);
}

TEST(Arranging, TypedAnglesStayAsTyped) {
    Document document(rigid_box("1, 1, 1, 1", "0, 0, 0, 0"), "a.toml");
    const Bivector angles = radians(1.0) * (Bivector() << 10, 120, 30, 0, -135, 0).finished();
    document.edit([&](Transaction& edit) { place_body(edit, 0, Vec4::Zero(), angles); });
    EXPECT_LT((angles_of(document.set_up()->built(0).spec) - angles).norm(), 1e-12);
}

TEST(Arranging, AShapeGrowsAlongTheAxesThatItsNumbersAllow) {
    for (const auto& [shape, growth] : std::vector<std::pair<std::string, Vec4>>{
             {"type = 'box'", {2, 1, 1, 1}},
             {"type = 'ball'", {2, 2, 2, 2}},
             {"type = 'spherinder'", {2, 2, 2, 1}},
             {"type = 'duoprism'", {2, 2, 1, 1}},
             {"type = 'hollow-ball'", {2, 2, 2, 2}},
             {"type = 'noodle', path = [[0, 0, 0, 0], [1, 0, 0, 0]]", {2, 2, 2, 2}}}) {
        Document document(fmt::format("[[body]]\nshape = {{ {}, elements = 600 }}", shape),
                          "a.toml");
        const double before = measure(document.set_up()->body(0)).rest_volume;
        const Vec4 factors = growth_along(document.set_up()->built(0).spec.shape, 0, 2.0);
        EXPECT_EQ(factors, growth) << shape;
        document.edit([&](Transaction& edit) { resize_body(edit, 0, factors); });
        EXPECT_NEAR(measure(document.set_up()->body(0)).rest_volume / before, growth.prod(), 1e-6)
            << shape;
    }
}

TEST(Restating, ASwingingChainIsKeptInNumbersAndGoesOnAsItWould) {
    Document document = Document::open("double-pendulum");
    Simulation simulation(document.scene());
    run(simulation, 40);
    document.edit([&](Transaction& edit) { restate_world(edit, simulation.world.state); });
    EXPECT_FALSE(document.has_saved_bodies());
    EXPECT_THAT(document.set_up()->text.text(), testing::Not(HasSubstr("saved")));
    Simulation again(document.scene());
    run(simulation, 20);
    run(again, 20);
    for (std::size_t i = 0; i < again.world.state.bodies.size(); ++i) {
        EXPECT_LT((measure(again.world.state.bodies[i]).centre -
                   measure(simulation.world.state.bodies[i]).centre)
                      .norm(),
                  2e-3);
    }
}

TEST(Restating, EventsThatHaveHappenedGoAndTheRestComeOnTime) {
    Document document(
        fmt::format("[world]\n{}[[body]]\n{}[[event]]\nstep = 2\ncut.normal = [1, 0.1, 0, 0]\n"
                    "[[event]]\nstep = 9\ncut.normal = [0, 0, 1, 0.1]",
                    kFreeSpace, kSmallBox),
        "a.toml");
    Simulation simulation(document.scene());
    run(simulation, 5);
    document.edit([&](Transaction& edit) { restate_world(edit, simulation.world.state); });
    EXPECT_EQ(run(document.scene(), 4).piece_volumes.size(), 2);
    EXPECT_EQ(run(document.scene(), 5).piece_volumes.size(), 4);
}

TEST(Guillotine, CutsOnlyThePieceThatItIsAt) {
    const State state = [] {
        Simulation simulation(parse_scene(rigid_box("1, 1, 1, 1", "0, 0.5, 0, 0") +
                                              rigid_box("1, 1, 1, 1", "2, 0.5, 0, 0") +
                                              "[[event]]\ncut = { normal = [0, 0, 1, 0], offset = "
                                              "0.1 }\nguillotine.at = [2, 1, 0.4, 0]",
                                          "a.toml"));
        simulation.step();
        return simulation.world.state;
    }();
    EXPECT_EQ(state.bodies[0].pieces.size(), 2);
    EXPECT_THAT(measure(state.bodies[1]).piece_volumes,
                ElementsAre(testing::DoubleNear(0.6, 1e-9), testing::DoubleNear(0.2, 1e-9),
                            testing::DoubleNear(0.2, 1e-9)));
}

TEST(Hidden, ABodyIsNotSlicedButStillHoldsOthersUp) {
    Simulation simulation(parse_scene(rigid_box("1, 1, 1, 1", "0, 1.5, 0, 0") +
                                          rigid_box("2, 1, 2, 2", "0, 0.5, 0, 0", "hidden = true"),
                                      "a.toml"));
    EXPECT_NEAR(run(simulation, 30).centre.y(), 1.5, 0.01);
    EXPECT_NEAR(volume(slice(take_snapshot(simulation.world.state), {})), 1.0, 1e-6);
}

TEST(Annotations, ShowAParabolaItsVelocityAndTheWeightOfWhatRests) {
    Simulation simulation(
        parse_scene(rigid_box("1, 1, 1, 1", "0, 5, 0, 0", "velocity = [1, 0, 0, 2]") +
                        rigid_box("1, 1, 1, 1", "5, 0.5, 0, 0"),
                    "a.toml"));
    Trails trails;
    for (int step = 0; step < 12; ++step) {
        simulation.step();
        trails.follow(simulation.world.state);
    }
    const Annotations annotations = trails.annotations(simulation.world.state, {7});
    EXPECT_LT((annotations.trails.at(0).col(5) - Vec4(0.1, 5.0 - 9.81 * 0.01 / 2.0, 0, 0.2)).norm(),
              1e-9);
    EXPECT_LT((annotations.velocities.at(0).value - Vec4(1, -9.81 * 0.2, 0, 2)).norm(), 1e-9);
    ASSERT_EQ(annotations.forces.size(), 1);
    EXPECT_LT((annotations.forces[0].value - Vec4(0, 9810, 0, 0)).norm(), 20.0);
    EXPECT_LT((annotations.forces[0].from - Vec4(5, 0, 0, 0)).norm(), 0.02);
}

// Its bumps are sharper than the crease angle here and there, as a scanned model's are.
TEST(Outline, ALumpyBallHasNoEdges) {
    Skin skin = *one_body("", "shape = { type = 'ball', elements = 20000 }")
                     .start.bodies[0]
                     .pieces[0]
                     .solid->skin;
    Random random;
    for (auto x : skin.rest.vertices.colwise()) x *= random.uniform(0.0, 1.0) < 0.05 ? 1.12 : 1.0;
    skin.crease_angle = radians(40.0);
    ASSERT_GT(split_at_creases(skin.rest, skin.crease_angle, {}).original.size(),
              skin.rest.vertex_count());
    EXPECT_TRUE(Outline(skin).segments.empty());
}

}  // namespace
}  // namespace choron::test
