// What files keep of poses, friction, joints, plastic strain and the solver's cache.

#include <cmath>

#include "archive/store.h"
#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "support/bodies.h"
#include "support/program.h"

namespace choron::test {
namespace {

/// The fixtures' box has slid for 0.2 s from 2 m/s, and its own friction is a quarter.
void expect_the_slider(const Scene& scene, const State& state) {
    constexpr double kBraking = 0.25 * 9.81;
    EXPECT_TRUE(scene.display.contacts);
    ASSERT_EQ(state.bodies.size(), 3);
    ASSERT_EQ(state.joints.size(), 2);
    EXPECT_EQ(state.joints[0].motor.value_or(Joint::Motor()).speed, 2.0);
    EXPECT_NEAR(measure(state.joints[0], state).travel, 0.4, 0.02);
    EXPECT_FALSE(measure(state.joints[1], state).is_broken);
    EXPECT_EQ(state.bodies[2].materials[0].hardening, 0.1);
    EXPECT_NE(state.bodies[2].pieces.at(0).plastic, nullptr);
    EXPECT_EQ(state.bodies[0].friction, 0.25);
    EXPECT_EQ(state.bodies[1].friction, std::nullopt);
    const RigidPose pose = state.bodies[0].pieces.at(0).pose.value_or(RigidPose());
    EXPECT_NEAR(pose.velocity.x(), 2.0 - 0.2 * kBraking, 1e-3);
    EXPECT_NEAR(pose.position.x(), 0.4 - 0.02 * kBraking, 0.01);

    Simulation simulation(Scene{}, state);
    const BodyMeasures end = run(simulation, 60);
    EXPECT_NEAR(end.centre.x(), 2.0 / kBraking, 0.02);
    EXPECT_NEAR(end.bounds.size().x(), std::cos(radians(30.0)) + 0.5, 1e-3);
}

TEST(StoredContact, TheVersion6FixturesOpenWholeAndResume) {
    const auto source = FrameSource::of(
        open_recording(project_file("tests/fixtures/recording-version-6.chrec")).recording);
    const RecordedStep end = source->recorded(12);
    expect_the_slider(*end.scene, end.state);
    const Scene saved = load_scene(project_file("tests/fixtures/bodies-version-6.toml"));
    expect_the_slider(saved, saved.start);
}

TEST(StoredContact, ACacheOfAnUnknownLayoutIsDroppedAndWhatFollowsIsRead) {
    BlockCache block_cache;
    Archive writer(block_cache);
    writer.write(999, std::string("a later solver's warm starts"), 42);
    const BlockPtr block = writer.pack();

    Archive reader(block_cache, *block);
    SolverCache cache;
    int next = 0;
    reader(cache, next);
    EXPECT_TRUE(cache.contacts.empty());
    EXPECT_EQ(next, 42);
}

}  // namespace
}  // namespace choron::test
