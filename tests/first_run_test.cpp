#include "app/bodies.h"
#include "support/window.h"

namespace choron::test {
namespace {

class AsANewUser : public InTheWindow {
protected:
    static constexpr BodyId kMelon = 0;
    static constexpr BodyId kBox = 1;

    AsANewUser() : InTheWindow(load_scene(std::string(kTourScene))) {
        app.desk().start_tour();
        act("mousemove 1100 101");
    }

    Tour tour() { return app.desk().tour().value_or(Tour()); }

    void go_on_to(Lesson lesson) {
        click("Next");
        ASSERT_EQ(tour().lesson(), lesson);
        ASSERT_TRUE(glides_to_rest());
        ASSERT_TRUE(eventually([&] { return sandbox.status().is_current; }));
        app.frame();
        ASSERT_FALSE(tour().is_done());
    }

    Vec2 middle_of(BodyId body) {
        const Box box =
            sandbox.status().snapshot->bounds_of(body, sandbox.viewpoint.frame()).value_or(Box());
        return on_screen(box.centre().head<3>());
    }

    /// It does not let go.
    void pull_off_the_slice(BodyId body) {
        drag(middle_of(body), {0, -20});
        act("click --repeat 22 --delay 1 4");
        ASSERT_TRUE(eventually([&] { return !meets_slice(sandbox, body); }));
        EXPECT_EQ(sandbox.selected, body);
    }

    void wait_until_still(BodyId body) {
        ASSERT_TRUE(eventually([&] { return measure(state().bodies[body]).max_speed < 0.1; }));
    }

    void cut_across(BodyId body) {
        drag(middle_of(body) - Vec2(0, 170), {0, 340});
        act("mouseup 1");
        ASSERT_TRUE(eventually([&] { return state().bodies[body].pieces.size() == 2; }));
    }

    bool is_remembered() {
        return PreferencesFile(settings_folder / "settings.toml").values.has_seen_tour;
    }
};

TEST_F(AsANewUser, ITakeTheTourAndThenThrowFindCutUndoRecordAndExport) {
    ASSERT_TRUE(app.desk().tour());
    EXPECT_TRUE(eventually([&] { return sandbox.viewpoint.level() > 0.2; })) << "it shows the idea";

    go_on_to(Lesson::kSlide);
    drag(on("ruler", 0.3, 0.5), {0, -60});
    act("mouseup 1");
    EXPECT_GT(sandbox.viewpoint.level(), 0.35);
    EXPECT_TRUE(tour().is_done());

    go_on_to(Lesson::kTurn);
    EXPECT_EQ(sandbox.viewpoint.level(), 0.0);
    click(on("compass", 0.7, 0.63));  // x
    ASSERT_TRUE(glides_to_rest());
    EXPECT_NEAR(std::abs(sandbox.viewpoint.view().normal().x()), 1.0, 1e-12);
    EXPECT_TRUE(tour().is_done() && meets_slice(sandbox, kMelon) && meets_slice(sandbox, kBox));

    go_on_to(Lesson::kFind);
    pull_off_the_slice(kMelon);
    act("mouseup 1");
    EXPECT_TRUE(tour().has_lost_body() && !tour().is_done());
    act("key f");
    EXPECT_TRUE(eventually([&] { return tour().is_done(); }));

    go_on_to(Lesson::kCut);
    cut_across(kMelon);
    EXPECT_TRUE(tour().is_done());
    EXPECT_FALSE(is_remembered());
    click("Finish");
    EXPECT_FALSE(app.desk().tour());
    EXPECT_TRUE(is_remembered());

    const Scratch scratch;
    for (const char* widget : {"Restart", "Grab", "Film", "Name"}) click(widget);
    type((scratch / "mine").string());
    click("Record");
    EXPECT_TRUE(sandbox.recorder.status().seconds_in_file);
    pull_off_the_slice(kBox);
    wait_until_still(kBox);  // in flight, it may bounce off the far wall and back into the slice
    act("mouseup 1");
    wait_until_still(kBox);
    ASSERT_FALSE(meets_slice(sandbox, kBox));
    click("Find");
    const Vec2 middle = app.viewport().to_window(Vec2::Zero());
    ASSERT_TRUE(eventually([&] { return (middle_of(kBox) - middle).norm() < 5.0; }));
    EXPECT_TRUE(meets_slice(sandbox, kBox));

    click("Knife");
    cut_across(kBox);
    click("Undo");
    EXPECT_TRUE(eventually([&] { return state().bodies[kBox].pieces.size() == 1; }));
    click("Record");
    EXPECT_FALSE(open_recording(scratch / "mine.chrec").recording.cut_steps().empty());

    app.studio().film = {.width = 96, .height = 54, .fps = 1.0};
    click("Film");
    click("Export");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch / "mine.mp4"); }));
    EXPECT_EQ(scratch.shell("ffprobe -v error -show_entries stream=width -of csv=p=0 mine.mp4").out,
              "96\n");
    EXPECT_EQ(sandbox.problem, "");
}

TEST_F(AsANewUser, ISkipTheTourChooseASceneAndFindTheTourAgainUnderHelp) {
    click("Skip");
    EXPECT_FALSE(app.desk().tour());
    EXPECT_TRUE(is_remembered());

    click("Scenes");
    click("double-rotation");
    ASSERT_TRUE(eventually([&] { return sandbox.scene().source == "double-rotation"; }));
    EXPECT_THAT(sandbox.news(), HasSubstr("Projection"));

    click("Help");
    click("Take the tour");
    EXPECT_TRUE(eventually([&] { return app.desk().tour().has_value(); }));
    EXPECT_EQ(sandbox.scene().source, kTourScene);
}

}  // namespace
}  // namespace choron::test
