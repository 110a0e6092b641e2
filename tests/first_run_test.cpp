#include "support/window.h"

namespace choron::test {
namespace {

class AsANewUser : public InTheWindow {
protected:
    static constexpr BodyId kMelon = 0;
    static constexpr BodyId kBox = 1;

    AsANewUser() : InTheWindow(Document::open(std::string(kFirstLesson))) {
        act("mousemove 1100 101");
    }

    bool is_done() { return app.lesson().task(live.scene().lesson.value_or(Lesson())) == nullptr; }

    void go_on_to(int lesson) {
        ASSERT_TRUE(eventually([&] { return is_done(); })) << live.scene().source;
        click("Next");
        settle();
        ASSERT_EQ(live.scene().source, fmt::format("lesson-{:02}", lesson));
        ASSERT_EQ(app.lesson().done(), 0);
    }

    void turn_through_w() {
        act("keydown ctrl");
        drag(background, {-300, 0});
        act("mouseup 1 keyup ctrl");
    }

    Vec2 middle_of(BodyId body) {
        const Box box = session().snapshot().bounds_of(body, viewpoint.frame()).value_or(Box());
        return on_screen(box.centre().head<3>());
    }

    /// It does not let go.
    void pull_off_the_slice(BodyId body) {
        drag(middle_of(body), {0, -20});
        act("click --repeat 22 --delay 1 4");
        ASSERT_TRUE(eventually([&] { return !meets_slice(body); }));
        EXPECT_EQ(app.selection().active(), body);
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

TEST_F(AsANewUser, ITakeTheWholeCourse) {
    EXPECT_TRUE(eventually([&] { return viewpoint.level() > 0.2; })) << "it shows the idea";
    drag(background, {-120, 0});
    act("mouseup 1");
    EXPECT_FALSE(is_remembered());

    go_on_to(2);
    EXPECT_TRUE(is_remembered());
    drag(on("ruler", 0.3, 0.5), {0, -60});
    act("mouseup 1");
    EXPECT_GT(viewpoint.level(), 0.35);

    // A tesseract's section square to its diagonal, at d from a corner, is a tetrahedron of
    // volume 8 d^3 / 3 up to d = 1/2. Halfway it is an octahedron of volume 4/3.
    go_on_to(3);
    EXPECT_NEAR(volume(app.drawn_slice()), 4.0 / 3.0, 1e-4);
    act("key --repeat 30 --delay 1 e");
    EXPECT_NEAR(volume(app.drawn_slice()), 8.0 / 3.0 * std::pow(1.0 - viewpoint.level(), 3), 1e-4);

    go_on_to(4);
    EXPECT_EQ(viewpoint.level(), 0.0);
    click(on("compass", 0.7, 0.63));  // x
    ASSERT_TRUE(glides_to_rest());
    EXPECT_NEAR(std::abs(viewpoint.view().normal().x()), 1.0, 1e-12);
    EXPECT_TRUE(meets_slice(kMelon) && meets_slice(kBox));

    go_on_to(5);
    pull_off_the_slice(kBox);
    wait_until_still(kBox);
    act("mouseup 1");
    EXPECT_EQ(app.lesson().done(), 1);
    act("key f");

    go_on_to(6);
    drag(middle_of(0), {0, -20});
    act("click --repeat 8 --delay 1 4");
    ASSERT_TRUE(eventually([&] { return centre().w() > 0.5; }));
    act("mousemove_relative 400 0");
    ASSERT_TRUE(eventually([&] { return app.lesson().done() == 1; }));
    act("click --repeat 8 --delay 1 5");
    ASSERT_TRUE(eventually([&] { return is_done(); }));
    act("mouseup 1");

    go_on_to(7);
    click("Projection");
    turn_through_w();

    go_on_to(8);
    EXPECT_TRUE(live.is_at_set_up());
    act("key space");
    click("Projection");

    go_on_to(9);
    act("key space");
    click("Slice");

    go_on_to(10);
    click("Ghosts");
    act("key space");

    go_on_to(11);
    cut_across(kMelon);
    ASSERT_TRUE(eventually([&] { return app.tools().chosen_name() == "guillotine"; }));
    act("key space");
    settle();
    const Piece& half = state().bodies[kMelon].pieces.front();
    click(on_screen(half.x().rowwise().mean().head<3>()));
    EXPECT_TRUE(eventually([&] { return pieces() == 3; })) << "it cuts only what was clicked";

    go_on_to(12);
    click(on_screen({1.5, 0, 1}));
    settle();
    click(middle_of(0));
    click(on_screen({0, 2.2, 0.3}));
    settle();
    act("key space");
    ASSERT_TRUE(eventually([&] { return is_done(); }));
    click("Finish");
    EXPECT_EQ(app.actions().page, Page::kGallery);
    EXPECT_EQ(problem(), "");
}

TEST_F(AsANewUser, IThrowFindCutUndoRecordAndExport) {
    click("Leave");
    click("first-steps");
    settle();

    const Scratch scratch;
    for (const char* widget : {"Restart", "Grab", "Film", "Name"}) click(widget);
    type((scratch / "mine").string());
    click("Record");
    EXPECT_TRUE(live.recorder().status().seconds_in_file);
    pull_off_the_slice(kBox);
    wait_until_still(kBox);  // in flight, it may bounce off the far wall and back into the slice
    act("mouseup 1");
    wait_until_still(kBox);
    ASSERT_FALSE(meets_slice(kBox));
    click("Find");
    const Vec2 middle = app.viewport().to_window(Vec2::Zero());
    ASSERT_TRUE(eventually([&] { return (middle_of(kBox) - middle).norm() < 5.0; }));
    EXPECT_TRUE(meets_slice(kBox));

    click("Knife");
    cut_across(kBox);
    click("Undo");
    EXPECT_TRUE(eventually([&] { return state().bodies[kBox].pieces.size() == 1; }));
    click("Record");
    EXPECT_FALSE(open_recording(scratch / "mine.chrec").recording.cut_steps().empty());

    app.exporter().film = {.width = 96, .height = 54, .fps = 1.0};
    click("Film");
    click("Export");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch / "mine.mp4"); }));
    EXPECT_EQ(scratch.shell("ffprobe -v error -show_entries stream=width -of csv=p=0 mine.mp4").out,
              "96\n");
    EXPECT_EQ(problem(), "");
}

TEST_F(AsANewUser, ILeaveTheCourseChooseASceneAndFindTheCourseAgainUnderHelp) {
    click("Leave");
    click("jelly");
    ASSERT_TRUE(eventually([&] { return live.scene().source == "jelly"; }));
    EXPECT_THAT(app.messages().news(), HasSubstr("Throw"));
    EXPECT_TRUE(is_remembered());

    click("Help");
    click("Take the course");
    EXPECT_TRUE(eventually([&] { return live.scene().source == kFirstLesson; }));
}

}  // namespace
}  // namespace choron::test
