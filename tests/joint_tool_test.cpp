// Joints under the tools, and in files.

#include "bodies/joining.h"
#include "recording/recording_file.h"
#include "scene/save.h"
#include "support/cuts.h"
#include "support/joints.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

/// A box hangs from ropes at its two ends.
Scene hanging_box(std::string_view kind) {
    return scene_of("floor = false\ndamping = 5",
                    body(kind, Vec4::Zero(), "material.young = 1e7",
                         "{ type = 'box', size = [2, 0.5, 0.5, 0.5], cells = [8, 2, 2, 2] }") +
                        joint("rope", "0", {-0.75, 0.25, 0, 0}, "to = [-0.75, 2, 0, 0]") +
                        joint("rope", "0", {0.75, 0.25, 0, 0}, "to = [0.75, 2, 0, 0]"));
}

class JointsOn : public testing::TestWithParam<std::string_view> {};

TEST_P(JointsOn, FollowTheirMatterThroughCutsUntilItIsErased) {
    Simulation simulation(hanging_box(GetParam()));
    State& state = simulation.world.state;
    for (const double x : {-0.49, 0.49}) execute(cut_along(Vec4::UnitX(), x), state);
    run(simulation, 60);
    for (const int i : {0, 1})
        EXPECT_NEAR(nth_joint(simulation, i).force, 0.51 * 125.0 * 9.81, 12.0);

    execute(Erase{{{0.75, 0.25, 0, 0}, 0.3}}, state);
    EXPECT_FALSE(nth_joint(simulation, 0).is_broken);
    EXPECT_TRUE(nth_joint(simulation, 1).is_broken);
    for (int i = 0; i < 3; ++i) execute(Undo{}, state);
    run(simulation, 25);
    for (const int i : {0, 1}) EXPECT_NEAR(nth_joint(simulation, i).force, 125.0 * 9.81, 25.0);
}

TEST_P(JointsOn, AreSeveredByABladeThatReachesThemAndMendedByUndo) {
    Simulation simulation(hanging_box(GetParam()));
    State& state = simulation.world.state;
    execute(Scalpel{Vec4::UnitY(), {{0, 1, 0, 0}, {1, 1, 0, 0}}, 10}, state);
    run(simulation, 7);
    EXPECT_FALSE(nth_joint(simulation, 1).is_broken);
    run(simulation, 10);
    EXPECT_FALSE(nth_joint(simulation, 0).is_broken);
    EXPECT_TRUE(nth_joint(simulation, 1).is_broken);
    EXPECT_LT(nth(simulation, 0).centre.y(), -0.05);
    execute(Undo{}, state);
    EXPECT_GT(run(simulation, 30).centre.y(), -0.01);
    execute(Redo{}, state);
    EXPECT_TRUE(nth_joint(simulation, 1).is_broken);
}

TEST_P(JointsOn, OutlastAChangeOfKindAndGoWithTheirBody) {
    Simulation simulation(hanging_box(GetParam()));
    State& state = simulation.world.state;
    execute(SetKind{0, GetParam() == "soft" ? Kind::kRigid : Kind::kSoft, 0.2}, state);
    EXPECT_GT(run(simulation, 30).centre.y(), -0.01);
    execute(RemoveBody{0}, state);
    simulation.step();
    EXPECT_TRUE(nth_joint(simulation).is_broken);
    execute(Undo{}, state);
    EXPECT_GT(run(simulation, 30).centre.y(), -0.01);
}

INSTANTIATE_TEST_SUITE_P(Bodies, JointsOn, testing::Values("rigid", "soft"));

Scene every_joint() {
    Random random;
    std::string text;
    for (int i = 0; i < 8; ++i) {
        std::string more = keys_for(kJointNames[i], random.rotation()) + "\ncollide = false";
        if (i == 1 || i == 2)
            more += "\nlimits = [-20, 30]\nmotor = { speed = 1, max_force = 50 }\nbreaks_at = 1e9";
        text += body(i % 2 == 0 ? "rigid" : "soft", 0.3 * random.points(1), "name = 'twin'") +
                joint(kJointNames[i], std::to_string(i), Vec4::Zero(), more);
    }
    return scene_of("floor = false\ncontact = false", text);
}

TEST(StoredJoints, ARecordingPlaysThemAndResumesToTheSameBits) {
    const Scratch folder;
    const Scene scene = every_joint();
    const std::vector<State> live = record(scene, 70, folder / "joints.chrec");
    const auto source = FrameSource::of(open_recording(folder / "joints.chrec").recording);
    const State played = source->recorded(25).state;
    ASSERT_EQ(played.joints.size(), 8);
    for (int i = 0; i < 8; ++i) {
        EXPECT_EQ(played.joints[i].force, live[25].joints[i].force);
        EXPECT_LT(measure(played.joints[i], played).gap, 2e-3);
        EXPECT_FALSE(measure(played.joints[i], played).is_broken);
    }
    ASSERT_TRUE(source->recorded(60).is_checkpoint);
    Simulation resumed(scene, source->recorded(60).state);
    run(resumed, 10);
    EXPECT_EQ(resumed.world.state.hash(), live[70].hash());
}

TEST(StoredJoints, ASavedSceneGoesOnAsItsWorldDoes) {
    const Scratch folder;
    Simulation original(every_joint());
    run(original, 20);
    save_as_scene(folder / "joints.toml", original.world.state, {});
    Simulation copy(load_scene(folder / "joints.toml"));
    run(original, 20);
    run(copy, 20);
    for (int i = 0; i < 8; ++i) {
        EXPECT_LT((nth(copy, i).centre - nth(original, i).centre).norm(), 1e-3) << i;
        EXPECT_NEAR(nth_joint(copy, i).travel, nth_joint(original, i).travel, 1e-3) << i;
        EXPECT_EQ(copy.world.state.joints[i].breaks_at, original.world.state.joints[i].breaks_at);
    }
}

TEST(JointTables, ThatMakeNoSenseAreRefusedWithTheirLine) {
    const std::string bodies = body("soft", Vec4::Zero(), "name = 'Jelly'") +
                               body("rigid", {3, 0, 0, 0}, "name = 'twin'") +
                               body("rigid", {6, 0, 0, 0}, "name = 'twin'");
    const auto refusal = [&](const std::string& table) {
        return error_of([&] { scene_of("", bodies + table); });
    };
    const Vec4 inside = Vec4::Zero();
    EXPECT_EQ(refusal(joint("Ball", "'jelly', 1", inside)), "no error");
    EXPECT_THAT(refusal(joint("ball", "'Jely'", inside)),
                AllOf(StartsWith("test.toml:20"), HasSubstr("did you mean")));
    EXPECT_THAT(refusal(joint("ball", "0", {0.7, 0, 0, 0})),
                AllOf(StartsWith("test.toml:21"), HasSubstr("nearest point is [0.5, 0, 0, 0]")));
    for (const auto& [table, cause] : std::vector<std::pair<std::string, std::string>>{
             {joint("ball", "'twin'", inside), "2 bodies have that name"},
             {joint("ball", "7", inside), "no body's"},
             {joint("ball", "0, 'Jelly'", inside), "same body twice"},
             {joint("ball", "", inside), "must name two bodies"},
             {joint("hinge", "0", inside), "plane"},
             {joint("hinge", "0", inside, "plane = [[1, 0, 0, 0], [2, 0, 0, 0]]"), "span no plane"},
             {joint("hinge", "0", inside, "plane = 'xy'\nlimits = [10, 20]"),
              "where the joint starts"},
             {joint("weld", "0", inside, "motor = { speed = 1, max_force = 1 }"), "unknown key"},
             {joint("rope", "0", inside, "to = [0, 2, 0, 0]\nlength = 1"), "at least 2"},
             {joint("rope", "1, 0", inside, "to = [0, 2, 0, 0]"), "lies outside"},
             {joint("spring", "0", inside, "to = [0, 2, 0, 0]"), "stiffness"}})
        EXPECT_THAT(refusal(table), AllOf(StartsWith("test.toml:"), HasSubstr(cause)));
}

}  // namespace
}  // namespace choron::test
