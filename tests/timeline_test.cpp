#include "support/window.h"

namespace choron::test {
namespace {

class OnTheTimeline : public InTheWindow {
protected:
    OnTheTimeline() {
        exporter.name = scratch / "demo";
        exporter.film = {.width = 64, .height = 48, .fps = 10.0};
    }

    /// A fraction of the way along the track.
    static Vec2 on_track(double fraction) { return on("track", fraction); }

    void run_for(int steps) {
        const int until = state().step + steps;
        ASSERT_TRUE(eventually([&] { return state().step >= until; }));
    }

    Scratch scratch;
    Exporter& exporter = app.exporter();
};

TEST_F(OnTheTimeline, OneKeyRecordsACutWithItsStrokeAndTheView) {
    act("key c key 2");
    const Vec2 above = on_screen({0.1, 1.4, 0});
    drag(above, on_screen({0.1, -0.4, 0}) - above);
    run_for(5);
    act("mouseup 1");
    ASSERT_TRUE(eventually([&] { return pieces() == 2; }));
    act("key e");
    run_for(10);
    act("key c");
    EXPECT_THAT(app.messages().news(), HasSubstr("demo.chrec"));

    const auto [recording, warning] = open_recording(scratch / "demo.chrec");
    EXPECT_EQ(warning, "");
    ASSERT_EQ(recording.cut_steps().size(), 1);
    const int cut = recording.cut_steps().front();
    const auto source = FrameSource::of(recording);
    const Gesture stroke = source->still(recording.time_of(cut - 3)).gesture;
    ASSERT_EQ(stroke.strokes.size(), 1);
    EXPECT_LT((on_screen(stroke.strokes[0].front().head<3>()) - above).norm(), 1.0);
    EXPECT_EQ(source->still(0.0).view.offset, 0.0);
    EXPECT_EQ(source->still(recording.duration()).view, viewpoint.view());

    // It plays with its own view until the person steers, and tools do nothing to it.
    app.files().open(scratch / "demo.chrec");
    ASSERT_TRUE(eventually([&] {
        return app.sessions().replay() != nullptr && replay().step() == recording.last_step();
    }));
    EXPECT_EQ(pieces(), 2);
    EXPECT_GT(viewpoint.offset, 0.0);
    act("key r");
    EXPECT_EQ(pieces(), 1);
    EXPECT_EQ(viewpoint.offset, 0.0);
    act("key q");
    click(on_track(0.98));
    EXPECT_LT(viewpoint.offset, 0.0);
    act("key v");
    EXPECT_GT(viewpoint.offset, 0.0);
}

TEST_F(OnTheTimeline, ItAsksBeforeItReplacesARecording) {
    scratch.write("demo.chrec", "old");
    act("key c");
    EXPECT_THAT(question(), HasSubstr("demo.chrec is there already"));
    act("key Escape");
    EXPECT_EQ(read_file(scratch / "demo.chrec"), "old");
    act("key c");
    act("key Return");
    run_for(5);
    act("key c");
    EXPECT_GE(open_recording(scratch / "demo.chrec").recording.last_step(), 5);
}

TEST_F(OnTheTimeline, ACutThatNobodyRecordedCanBeRewoundAndLeftOut) {
    run_for(60);
    live.send(Cut{{.plane = {Vec4::UnitX(), 0.1}}});
    ASSERT_TRUE(eventually([&] { return pieces() == 2; }));
    act("key Left");
    const int last = replay().recording().last_step();
    EXPECT_EQ(replay().step(), last - 1);
    act("key Right key Right");
    EXPECT_EQ(state().hash(), live.state().hash());

    click(on_track(20.0 / last));
    EXPECT_EQ(state().step, 20);
    EXPECT_EQ(pieces(), 1);
    act("key Return");
    EXPECT_THAT(question(), HasSubstr("discard"));
    act("key Return");
    EXPECT_EQ(app.sessions().replay(), nullptr);
    run_for(last);
    EXPECT_EQ(pieces(), 1);

    // What is kept now is one unbroken run.
    act("key Left");
    EXPECT_EQ(state().step, replay().step());
    EXPECT_TRUE(replay().recording().cut_steps().empty());
    act("key l");
    EXPECT_FALSE(app.sessions().replay() != nullptr || session().is_paused());
}

TEST_F(OnTheTimeline, TrimmingAndKeyframesAreSavedAndNotLostUnasked) {
    run_for(90);
    act("key Left");
    const int last = replay().recording().last_step();
    drag(on_track(0.0), on_track(10.0 / last) - on_track(0.0));
    act("mouseup 1 key k");
    click(on_track(70.0 / last));
    act("key o key e key e");
    const double offset = viewpoint.offset;
    act("key k");
    click(on_track(40.0 / last));
    EXPECT_NEAR(viewpoint.offset, offset / 2.0, 1e-9);

    act("key l");
    EXPECT_THAT(question(), HasSubstr("not saved"));
    act("key Escape");
    app.controls().handle(CloseRequest{}, app.viewport(), {});
    EXPECT_THAT(question(), HasSubstr("not saved"));
    act("key Escape");
    ASSERT_TRUE(app.is_open());

    click("Export");  // which is an MP4 at first
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch / "demo.mp4"); }));
    EXPECT_EQ(
        scratch.shell("ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 demo.mp4").out,
        "10\n");

    exporter.make(ExportKind::kRecording);
    ASSERT_TRUE(eventually([&] { return exporter.job() == nullptr; }));
    const Recording saved = open_recording(scratch / "demo.chrec").recording;
    EXPECT_EQ(saved.last_step(), 60);
    EXPECT_NEAR(FrameSource::of(saved)->still(0.5).view.offset, offset / 2.0, 1e-9);

    // A run that goes on from the file is the live world's own, and has none of its keyframes.
    app.files().open(scratch / "demo.chrec");
    ASSERT_TRUE(
        eventually([&] { return !app.files().loader().is_busy() && session().is_paused(); }));
    act("key Return");
    act("key Left");
    EXPECT_GE(replay().recording().last_step(), 60);
    EXPECT_EQ(replay().recording().file, "");
    EXPECT_TRUE(replay().keyframes().empty());

    app.controls().handle(CloseRequest{}, app.viewport(), {});
    EXPECT_FALSE(app.is_open());
}

TEST_F(OnTheTimeline, EveryProductIsMadeAndAnExportCanBeCancelled) {
    run_for(12);
    act("key space");
    exporter.every = 1000;
    exporter.film.fps = 0.01;
    for (std::size_t product = 0; product < kExportNames.size(); ++product) {
        exporter.make(static_cast<ExportKind>(product));
        ASSERT_TRUE(eventually([&] { return exporter.job() == nullptr; }));
        EXPECT_EQ(problem() + question(), "") << kExportNames[product];
    }
    const std::vector<std::string> files = scratch.files();
    EXPECT_THAT(
        files, ElementsAre("demo-0000.obj", "demo-0000.png", "demo-totals.csv", "demo-vertices.csv",
                           "demo.chbody", "demo.chrec", "demo.gif", "demo.glb", "demo.html",
                           "demo.mp4", "demo.obj", "demo.png", "demo.toml"));
    EXPECT_EQ(load_scene(scratch / "demo.toml").start.hash(), state().hash());

    exporter.name = scratch / "long.mp4";
    exporter.film.fps = 1e4;
    exporter.make(ExportKind::kMp4);
    ASSERT_TRUE(
        eventually([&] { return exporter.job() != nullptr && exporter.job()->done() > 1; }));
    act("key Escape");
    EXPECT_EQ(exporter.job(), nullptr);
    EXPECT_EQ(scratch.files(), files);
}

TEST_F(OnTheTimeline, APointIsDraggedInAReplayAndItsHandleCanBeMovedUndoneDeletedAndSaved) {
    run_for(60);
    act("key Left");
    const int last = replay().recording().last_step();
    click(on_track(40.0 / last));
    MotionEditor& editing = replay().editing();
    const auto height_becomes = [&](double height) {
        return eventually(
            [&] { return !editing.is_busy() && std::abs(centre().y() - height) < 0.02; });
    };
    const Vec2 top = on_screen({0, 1, 0});
    click(top);
    EXPECT_TRUE(editing.plan.handles.empty()) << "a click is no edit";

    drag(top, on_screen({0, 1.5, 0}) - top);
    act("mouseup 1");
    ASSERT_TRUE(height_becomes(1.0));
    ASSERT_EQ(editing.plan.handles.size(), 1);
    EXPECT_EQ(editing.plan.handles[0].step, 40);
    EXPECT_NEAR(editing.path().front().y(), 1.0, 0.01);
    ASSERT_NE(replay().original(), nullptr);
    EXPECT_NEAR(replay().original()->bounds().max.y(), 1.0, 0.01);

    drag(on_screen({0, 1.5, 0}), on_screen({0, 1.8, 0}) - on_screen({0, 1.5, 0}));
    act("mouseup 1");
    EXPECT_TRUE(height_becomes(1.3));
    drag(on("track", 40.0 / last, 0.85), on_track(50.0 / last) - on_track(40.0 / last));
    act("mouseup 1");
    EXPECT_TRUE(height_becomes(1.3));
    ASSERT_EQ(editing.plan.handles.size(), 1);
    EXPECT_EQ(editing.plan.handles[0].step, 50);

    click("Delete this handle");
    EXPECT_TRUE(height_becomes(0.5));
    act("key ctrl+z");
    EXPECT_TRUE(height_becomes(1.3));
    exporter.make(ExportKind::kRecording);
    ASSERT_TRUE(eventually([&] { return exporter.job() == nullptr; }));
    const Recording saved = open_recording(scratch / "demo.chrec").recording;
    EXPECT_EQ(saved.edits.plan, editing.plan);
    EXPECT_EQ(FrameSource::of(saved)->recorded(50).state.hash(), state().hash());

    act("key r");
    drag(top, {0, -40});
    act("mouseup 1");
    EXPECT_TRUE(eventually([&] { return !problem().empty(); }));
    EXPECT_THAT(problem(), HasSubstr("its start is held"));
    EXPECT_EQ(saved.edits.plan, editing.plan);
}

TEST_F(OnTheTimeline, TheModesPanelPlaysAModeAndLeavesTheWorldAlone) {
    click("Modes");
    click("Find its modes");
    ASSERT_TRUE(eventually([&] { return ui::place_of("Mode 11").has_value(); }));
    click("Mode 11");
    ASSERT_TRUE(app.ui().preview() && session().is_paused());
    const Points still = session().snapshot().pieces[0].positions;
    EXPECT_TRUE(eventually([&] {
        return (app.ui().preview()->pieces[0].positions - still).colwise().norm().maxCoeff() > 0.2;
    }));
    click("View");
    EXPECT_EQ(app.ui().preview(), nullptr);
}

TEST_F(OnTheTimeline, WithoutFfmpegItOffersPngs) {
    const std::string path = std::getenv("PATH");
    setenv("PATH", "/nowhere", 1);
    exporter.make(ExportKind::kGif);
    setenv("PATH", path.c_str(), 1);
    EXPECT_THAT(question(), HasSubstr("need ffmpeg"));
    act("key Return");
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(scratch / "demo-0000.png"); }));
}

}  // namespace
}  // namespace choron::test
