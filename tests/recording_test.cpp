#include <malloc.h>

#include "support/recordings.h"

namespace choron::test {
namespace {

/// A bar that tears, and a mesh file's body that is dragged, gashed, carved, mended and cut.
constexpr std::string_view kBusyScene = R"(
[world]
damping = 2
[[body]]
shape = { type = 'box', size = [1.2, 0.4, 0.4, 0.4], cells = [6, 2, 2, 1] }
position = [0, 1, 3, 0]
material = { young = 1e5, tear_stretch = 1.8 }
pin = [{ min = [-9, -9, -9, -9], max = [-0.59, 9, 9, 9] },
       { min = [0.59, -9, -9, -9], max = [9, 9, 9, 9], velocity = [0.6, 0, 0, 0], stop = 200 }]
[[body]]
shape = { type = 'file', path = 'solid.off', elements = 500 }
position = [0, 1.1, 0, 0]
material = { young = 1e6 }
[[event]]
step = 50
grab = { from = [0, 1, 0, 0], to = [0.2, 1.2, 0, 0.2], steps = 40 }
[[event]]
step = 250
cut = { normal = [1, 0, 0, 0], centre = [1.3, 0.8, 0, 1.2], radius = 0.5 }
[[event]]
step = 320
erase = { centre = [1.2, 0.6, 0.3, 1.2], radius = 0.45 }
[[event]]
step = 410
undo = {}
[[event]]
step = 470
scalpel = { normal = [0, 0, 1, 0], path = [[0, 2, 0.1, 0], [0, -0.5, 0.1, 0]], steps = 40 }
)";

Scene busy_scene(const Scratch& scratch) {
    scratch.write("solid.off", read_file(project_file("tests/fixtures/16-cell.off")));
    return load_scene(scratch.write("busy.toml", kBusyScene));
}

Recording opened(const std::filesystem::path& file) {
    auto [recording, warning] = open_recording(file);
    EXPECT_EQ(warning, "");
    return recording;
}

TEST(Recording, PlaysEveryStepOfARunWhoseFilesAreGone) {
    const Scratch scratch;
    const std::vector<State> live =
        record(busy_scene(scratch), 600, scratch / "a.chrec", [](State& state) {
            if (state.step == 100)
                execute(
                    AddBody{
                        one_body(
                            "",
                            "shape = { type = 'sheet', elements = 100 }\nposition = [3, 1, 0, 0]")
                            .start.bodies[0]},
                    state);
            if (state.step == 130) execute(SetMaterial{1, {.young = 7e5}}, state);
            if (state.step == 140) execute(SetLook{1, {Pattern::kMarble}}, state);
        });
    std::filesystem::remove(scratch / "busy.toml");
    std::filesystem::remove(scratch / "solid.off");
    ASSERT_GT(live[249].bodies[0].pieces.size(), 1) << "the bar did not tear";
    ASSERT_GT(live[600].bodies[1].pieces.size(), 1) << "the scalpel did not part the solid";

    // The smallest body is 1 across. Steps are asked for forwards, and then back in long strides.
    const Recording recording = opened(scratch / "a.chrec");
    ASSERT_EQ(recording.last_step(), 600);
    const auto source = FrameSource::of(recording);
    for (int step = 0; step <= 600; ++step)
        ASSERT_LT(compare_states(source->recorded(step).state, live[step]), 1e-4) << step;
    for (int step = 598; step >= 0; step -= 7)
        ASSERT_LT(compare_states(source->recorded(step).state, live[step]), 1e-4) << step;
    EXPECT_LT(
        (source->recorded(75).state.bodies[1].pieces[0].v() - live[75].bodies[1].pieces[0].v())
            .cwiseAbs()
            .maxCoeff(),
        2e-3);
    EXPECT_THAT(recording.cut_steps(), testing::IsSupersetOf({251, 321, 411}));

    const nlohmann::json report = scratch.choron("info a.chrec --json").json();
    EXPECT_EQ(report["state_hash"], fmt::format("{:016x}", live[600].hash()));
    EXPECT_EQ(report["steps"], 600);
    for (int body = 0; body < 3; ++body) {
        const BodyMeasures expected = measure(live[600].bodies[body]);
        EXPECT_EQ(report["bodies"][body]["piece_volumes"], expected.piece_volumes);
        EXPECT_EQ(report["bodies"][body]["volume"], expected.volume);
    }
}

TEST(Recording, EveryCheckpointRunsOnToTheUnbrokenRunsBits) {
    const Scratch scratch;
    const std::vector<State> live = record(busy_scene(scratch), 600, scratch / "a.chrec");
    const Recording recording = opened(scratch / "a.chrec");
    const std::vector<int> checkpoints = recording.checkpoint_steps();
    EXPECT_GE(checkpoints.size(), 8);
    EXPECT_THAT(checkpoints, testing::Contains(AllOf(testing::Gt(321), testing::Lt(410))))
        << "none has to store what undo goes back to";

    for (const int from : checkpoints) {
        const RecordedStep moment = FrameSource::of(recording)->recorded(from);
        ASSERT_TRUE(moment.is_checkpoint);
        Simulation resumed(*moment.scene, moment.state);
        const int until = std::min(600, from + 150);
        run(resumed, until - from);
        EXPECT_EQ(resumed.world.state.hash(), live[until].hash()) << "from step " << from;
    }
}

TEST(Recording, TheCommandLineResumesAndRecordingChangesNothing) {
    const Scratch scratch;
    busy_scene(scratch);
    const auto hash = [&](std::string_view arguments) {
        return scratch.choron(arguments).json()["state_hash"];
    };
    const auto unbroken = hash("run busy.toml --steps 100 --json");
    EXPECT_EQ(hash("run busy.toml --steps 100 --record a.chrec --json"), unbroken);
    EXPECT_EQ(hash("run a.chrec --from 60 --steps 40 --json"), unbroken);
    EXPECT_THAT(scratch.choron("run a.chrec --from 61 --steps 1").err,
                HasSubstr("not a checkpoint"));
    EXPECT_THAT(scratch.choron("run a.chrec --from 101").err, HasSubstr("ends at step 100"));
    EXPECT_THAT(scratch.choron("run a.chrec --record ./a.chrec").err, HasSubstr("would replace"));
    EXPECT_EQ(hash("info a.chrec --json"), unbroken);
}

TEST(Recording, AStrokeThatIsResumedHalfWayStillPartsTheBody) {
    const Scratch scratch;
    const Scene scene = one_body(kFreeSpace, std::string(kSmallBox) + R"([[event]]
        scalpel = { normal = [1, 0, 0, 0], path = [[0.1, 0.6, 0, 0], [0.1, -0.6, 0, 0]], steps = 30 })");
    record(scene, 20, scratch / "a.chrec");
    const RecordedStep moment = FrameSource::of(opened(scratch / "a.chrec"))->recorded(14);
    ASSERT_FALSE(moment.is_checkpoint);
    Simulation resumed(*moment.scene, moment.state);
    EXPECT_THAT(run(resumed, 20).piece_volumes,
                ElementsAre(testing::DoubleNear(0.6, 1e-3), testing::DoubleNear(0.4, 1e-3)));
}

TEST(Recording, APersonsHandLetsGoWhenItIsResumed) {
    const Scratch scratch;
    record(one_body("floor = false", kSmallBox), 10, scratch / "a.chrec", [](State& state) {
        if (state.step == 0) execute(BeginGrab{0, 0, Vec4::Zero()}, state);
    });
    EXPECT_GT(scratch.choron("info a.chrec --json").json()["bodies"][0]["centre"][1], -0.1);
    const double fallen =
        scratch.choron("run a.chrec --steps 60 --json").json()["bodies"][0]["centre"][1];
    EXPECT_NEAR(fallen, -9.81 / 2.0, 0.4);
}

TEST(Recording, KeepsItsPrecisionAtAnyScaleAndPlace) {
    const Scratch scratch;
    for (const double size : {1e-5, 1.0, 1e5}) {
        const Scene scene = one_body(
            kFreeSpace,
            fmt::format(
                "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [1, 1, 1, 1] }}\n"
                "position = [{1}, 0, 0, 0]\nvelocity = [0, {1}, 0, 0]\nspin.xw = 2",
                size, -1e4 * size));
        const std::vector<State> live = record(scene, 20, scratch / "a.chrec");
        const auto source = FrameSource::of(opened(scratch / "a.chrec"));
        for (int step = 0; step <= 20; ++step)
            EXPECT_LT(compare_states(source->recorded(step).state, live[step]), 1e-4 * size);
    }
}

TEST(Recording, CountsOnThroughANewTimeStepAndCanBeTrimmed) {
    const Scratch scratch;
    const std::vector<State> live =
        record(parse_scene(kTinyScene, "tiny"), 100, scratch / "a.chrec", [](State& state) {
            if (state.step == 60) state.settings.time_step = 0.1;
        });
    Recording recording = opened(scratch / "a.chrec");
    EXPECT_NEAR(recording.duration(), 1.0 + 4.0, 1e-9);
    recording.keyframes = {{.time = 2.0, .offset = 0.25}};

    RecordingWriter file(scratch / "b.chrec");
    const Recording part = recording.trimmed(45, 77);
    for (const Clip& clip : part.clips()) file.write(clip);
    file.finish(part.keyframes);
    const Recording again = opened(scratch / "b.chrec");
    EXPECT_EQ(again.last_step(), 32);
    EXPECT_NEAR(again.duration(), 0.25 + 1.7, 1e-9);
    EXPECT_NEAR(again.keyframes.at(0).time, 1.25, 1e-9);
    const auto source = FrameSource::of(again);
    for (const int step : {0, 16, 32})
        EXPECT_LT(compare_states(source->recorded(step).state, live[45 + step]), 1e-4);
    EXPECT_EQ(source->still(0.3).view.offset, 0.25);
}

TEST(Recording, TheMovingBlockTakesUnderAQuarterOfItsRawFloats) {
    const Scratch scratch;
    ASSERT_EQ(scratch.choron("run twisting-block --steps 120 --record a.chrec").status, 0);
    EXPECT_LT(std::filesystem::file_size(scratch / "a.chrec"), 120 * 2401 * 4 * sizeof(float) / 4);
}

TEST(Recording, TenMinutesTakeNoMoreMemoryThanOneAndTheLast30SecondsAreKept) {
    const Scratch scratch;
    const Scene scene = parse_scene(kTinyScene, "tiny");
    Simulation simulation(scene);
    Recorder recorder(30.0);
    recorder.add(RecordedStep::of(simulation));
    recorder.start(scratch / "a.chrec");
    std::vector<std::size_t> bytes_in_use;
    for (int step = 1; step <= 36'000; ++step) {
        // A cut and a fresh start every ten seconds keep new topology coming.
        if (step % 600 == 0) simulation.world.state = scene.start;
        if (step % 600 == 300)
            execute(Cut{{.plane = {Vec4::UnitX(), 0.1}}}, simulation.world.state);
        simulation.step();
        recorder.add(RecordedStep::of(simulation));
        if (step % 3600 != 0) continue;
        recorder.flush().wait();
        bytes_in_use.push_back(mallinfo2().uordblks + mallinfo2().hblkhd);
    }
    recorder.stop();
    EXPECT_LT(bytes_in_use.back(), bytes_in_use.front() + 100'000);
    EXPECT_GT(std::filesystem::file_size(scratch / "a.chrec"), 2'000'000);

    const Recording recent = recorder.status().recent;
    EXPECT_NEAR(recent.duration(), 30.25, 0.26);
    EXPECT_EQ(FrameSource::of(recent)->recorded(recent.last_step()).state.hash(),
              simulation.world.state.hash());
    EXPECT_NEAR(opened(scratch / "a.chrec").duration(), 600.0, 1e-6);
}

// Free motion gives the box's centre, and the cut at x = 0.25 its pieces.
TEST(Recording, TheVersion5FixtureOfToolsOpensWhole) {
    const Recording recording =
        opened(project_file("tests/fixtures/recording-version-5-tools.chrec"));
    ASSERT_EQ(recording.last_step(), 90);
    const auto source = FrameSource::of(recording);
    for (int step = 0; step <= 90; ++step) {
        const BodyMeasures box = measure(source->recorded(step).state.bodies.at(0));
        EXPECT_EQ(box.rest_volume < 0.9999, step > 20 && step <= 25) << step;
        if (step > 20) continue;
        EXPECT_LT((box.centre - Vec4(0, 0, 0.5 * step / 60, 0)).norm(), 1e-4);
    }
    EXPECT_TRUE(source->still(0.375).view.rotation.isApprox(plane_rotation(kXW, radians(90))));
    const Gesture tools = source->still(35.0 / 60).gesture;
    EXPECT_EQ(tools.strokes.size(), 1);
    EXPECT_EQ(tools.cursors.size(), 1);

    const RecordedStep end = source->recorded(90);
    EXPECT_EQ(end.scene->description, "One of everything that a recording stores");
    EXPECT_EQ(end.scene->events.size(), 7);
    const Body& sheet = end.state.bodies.at(1);
    EXPECT_EQ(sheet.name, "sheet");
    EXPECT_EQ(sheet.materials.at(0).tear_stretch, 3.0);
    EXPECT_EQ(sheet.look.colour, (Colour{1, 0, 0}));
    EXPECT_EQ(sheet.pieces.size(), 2);

    // It goes on: its last event comes, and its cut pieces can be cut again.
    Simulation resumed(*end.scene, end.state);
    execute(Cut{{.plane = {Vec4::UnitW(), 0.0}}}, resumed.world.state);
    const auto near = [](double volume) { return testing::DoubleNear(volume, 1e-4); };
    EXPECT_THAT(run(resumed, 11).piece_volumes,
                ElementsAre(near(0.375), near(0.375), near(0.125), near(0.125)));
    for (const Piece& piece : resumed.world.state.bodies[1].pieces)
        EXPECT_TRUE(piece.pinned.empty());
}

TEST(Recording, TheVersion5FixturesOfAPokeOpenWhole) {
    const Scene scene = load_scene(fixture("recording-version-5-poke.toml"));
    const std::vector<Material>& materials = scene.start.bodies.at(0).materials;
    ASSERT_EQ(materials.size(), 2);
    EXPECT_EQ(materials[1].region, "top");
    EXPECT_EQ(load_scene(fixture("bodies-version-5-poke.toml")).start.bodies.at(0).materials,
              materials);

    const RecordedStep end =
        FrameSource::of(opened(fixture("recording-version-5-poke.chrec")))->recorded(6);
    EXPECT_EQ(end.state.settings.solver, Solver::kNewton);
    EXPECT_EQ(end.state.bodies.at(0).materials, materials);
    const Indenter indenter = end.state.indenter.value_or(Indenter());
    EXPECT_NEAR(indenter.depth(), 0.06, 1e-12);
    EXPECT_GT(indenter.force, 0.0);
    EXPECT_EQ(std::get<Indenter>(end.scene->events.at(0).command).wait, 3);
}

TEST(Recording, AnOldOneCanBeCopiedAndGoneOnFrom) {
    const Scratch scratch;
    std::filesystem::copy(project_file("tests/fixtures/recording-version-5-tools.chrec"),
                          scratch / "old.chrec");
    const Recording old = opened(scratch / "old.chrec");
    RecordingWriter copy(scratch / "copy.chrec");
    for (const Clip& clip : old.clips()) copy.write(clip);
    copy.finish({});
    EXPECT_EQ(FrameSource::of(opened(scratch / "copy.chrec"))->recorded(90).state.hash(),
              FrameSource::of(old)->recorded(90).state.hash());
    ASSERT_EQ(scratch.choron("run old.chrec --steps 5 --record new.chrec").status, 0);
    EXPECT_EQ(scratch.choron("info new.chrec --json").json()["steps"], 95);
}

}  // namespace
}  // namespace choron::test
