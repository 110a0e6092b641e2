#include "support/window.h"

namespace choron::test {
namespace {

class Filming : public InTheWindow {
protected:
    Filming() {
        app.exporter().name = scratch / "demo";
        app.exporter().film = {.width = 64, .height = 48, .fps = 4.0};
    }

    /// One second of the world, with the playhead half way.
    void rewind_one_second() {
        ASSERT_TRUE(eventually([&] { return state().step >= 70; }));
        act("key Left");
        replay().set_last(60);
        replay().seek(30);
        app.frame();
    }

    Vec2 on_film(double time, double down) {
        return on("shots", time / (1.06 * replay().film().duration()), down);
    }

    void drag_along_film(double from, double to, double down) {
        drag(on_film(from, down), on_film(to, down) - on_film(from, down));
        act("mouseup 1");
    }

    std::vector<double> durations() {
        std::vector<double> all;
        for (const Shot& shot : replay().film().shots)
            all.push_back(std::round(1e3 * shot.duration) / 1e3);
        return all;
    }

    void make(ExportKind kind) {
        app.exporter().make(kind);
        ASSERT_TRUE(eventually([&] { return app.exporter().job() == nullptr; }));
        ASSERT_EQ(problem(), "");
    }

    Scratch scratch;
};

TEST_F(Filming, AHoldIsAddedCaptionedStretchedMovedAndUndone) {
    rewind_one_second();
    click("Hold");
    EXPECT_THAT(durations(), ElementsAre(0.5, 3.0, 0.5));
    click("Keyframes");
    click("Full turn in XW");
    click("Add a caption");
    click("Caption");
    type(R"(100%s of "it" \n)");
    click(on_film(1.25, 0.8));
    EXPECT_EQ(replay().step(), 30);
    EXPECT_NEAR(viewpoint.view().normal().x(), -1.0, 0.01);
    EXPECT_EQ(session().annotations().caption, R"(100%s of "it" \n)");

    drag_along_film(3.5, 2.5, 0.25);
    EXPECT_THAT(durations(), ElementsAre(0.5, 2.0, 0.5));
    drag_along_film(2.5, 1.5, 0.8);
    EXPECT_NEAR(replay().film().shots[1].keyframes.at(1).time, 1.0, 0.02);
    drag_along_film(1.5, 0.1, 0.25);
    EXPECT_THAT(durations(), ElementsAre(2.0, 0.5, 0.5));

    const Film last = replay().film();
    act("key ctrl+z");
    EXPECT_THAT(durations(), ElementsAre(0.5, 2.0, 0.5));
    for (int edit = 0; edit < 6; ++edit) act("key ctrl+z");
    EXPECT_TRUE(replay().film().shots.empty());
    for (int edit = 0; edit < 7; ++edit) act("key ctrl+shift+z");
    EXPECT_EQ(replay().film(), last);
}

TEST_F(Filming, TheProgramMakesTheSameFilmFromTheRecordingAndTheSceneKeepsItsShots) {
    rewind_one_second();
    click("Slow");
    click("Again");
    const double duration = replay().film().duration();
    make(ExportKind::kPngSequence);
    make(ExportKind::kRecording);
    ASSERT_EQ(scratch.choron("render demo.chrec -o own-%04d.png --size 64x48 --fps 4").status, 0);
    EXPECT_EQ(scratch.shell("cat demo-*.png | cksum").out,
              scratch.shell("cat own-*.png | cksum").out);
    EXPECT_EQ(scratch.files().size(), 2 * std::lround(4.0 * duration) + 1);

    click("Keep the shots in the scene");
    ASSERT_TRUE(eventually([&] { return !live.scene().film.shots.empty(); })) << problem();
    EXPECT_NEAR(live.scene().film.duration(), duration, 1e-6);
    click("Live");
    click("Play the scene's film");
    ASSERT_TRUE(
        eventually([&] { return app.sessions().replay() != nullptr && session().is_paused(); }));
    EXPECT_NEAR(replay().film_time().value_or(0.0), duration, 1e-6);
}

TEST_F(Filming, AKeyframeIsDraggedAndASweepIsUndone) {
    rewind_one_second();
    replay().add_keyframe(viewpoint.view(), viewpoint.angles);
    const double length = replay().recording().duration();
    drag(on("track", 0.5 / length), on("track", 0.75 / length) - on("track", 0.5 / length));
    act("mouseup 1");
    const Keyframes own = replay().keyframes();
    EXPECT_NEAR(own.at(0).time, 0.75, 0.02);
    click("Keyframes");
    click("Sweep through w");
    EXPECT_EQ(replay().keyframes().size(), 2);
    act("key ctrl+z");
    EXPECT_EQ(replay().keyframes(), own);
}

TEST_F(Filming, TurningTheViewWhilePausedIsRecordedAndThePointerDoesNotLinger) {
    act("key c key 2");
    drag(background, {-30, 30});
    act("mouseup 1 key space");
    settle();
    const int paused_at = state().step;
    viewpoint.snap(kXW, 1.0);
    ASSERT_TRUE(glides_to_rest());
    ASSERT_TRUE(eventually([&] { return app.is_resting(); }));
    act("key c");

    const Recording recording = open_recording(scratch / "demo.chrec").recording;
    const auto frames = FrameSource::of(recording);
    int turning = 0;
    for (int step = 0; step <= recording.last_step(); ++step) {
        const RecordedStep& recorded = frames->recorded(step);
        const double w = recorded.view.value_or(View()).normal().w();
        if (w > 0.999) continue;
        turning += w > 0.001 ? 1 : 0;
        EXPECT_EQ(recorded.state.step, paused_at);
        EXPECT_TRUE(recorded.gesture.cursors.empty());
    }
    EXPECT_GT(turning, 10);
    EXPECT_EQ(frames->still(recording.duration()).view, viewpoint.view());
}

TEST_F(Filming, TheGuideGivesThePictureTheFilmsShapeAndRestartsAreMarked) {
    click("Film");
    click("9:16");
    EXPECT_NEAR(app.viewport().aspect(), 9.0 / 16.0, 0.005);
    EXPECT_EQ(app.exporter().film.height, 1920);
    click("Restart");
    settle();
    act("key Left");
    EXPECT_EQ(replay().recording().start_steps().size(), 2);
}

}  // namespace
}  // namespace choron::test
