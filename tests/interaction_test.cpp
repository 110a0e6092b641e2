#include "base/files.h"
#include "support/window.h"

namespace choron::test {
namespace {

class Interacting : public InTheWindow {
protected:
    std::size_t bodies() { return state().bodies.size(); }

    void resize(int width, int height) {
        act(fmt::format("search --name ' - Choron$' windowsize --sync {} {}", width, height));
    }
};

TEST_F(Interacting, TheToolsWorkInEachSliceOfAStrip) {
    click("Strip");
    const Pane pane = app.viewer().panes(session().snapshot()).back();
    ASSERT_NEAR(pane.offset, 0.4, 1e-9);
    const Viewport part = app.viewport().of(pane);
    const Vec2 front = part.to_window(
        Lens(pane.camera, part.aspect()).project({0.3, 0.7, 0.5}).value_or(Vec2::Zero()));

    drag(front, {0, 0});
    const Vec4 hand = app.tools().current().hand().value_or(Vec4::Zero());
    EXPECT_LT((hand - Vec4(0.3, 0.7, 0.5, 0.4)).norm(), 0.03);
    act("mouseup 1 key 4");
    click(front);
    ASSERT_TRUE(eventually([&] { return pieces() == 2; }));
    EXPECT_NEAR(measure(state().bodies.front()).piece_volumes.front(), 0.9, 0.01);
}

TEST_F(Interacting, AHeldBodyGoesWithTheSliceAndTurnsInAnyPlane) {
    drag(on_screen({0, 1, 0}), {0, -120});
    act("key --repeat 50 --delay 1 e");
    EXPECT_TRUE(eventually([&] { return std::abs(centre().w() - viewpoint.level()) < 0.1; }));
    EXPECT_GT(viewpoint.level(), 0.9);

    // Its rest x axis, which three presses take halfway to w.
    const auto x_axis = [&] {
        const Piece& piece = state().bodies.front().pieces.front();
        return (piece.x() * piece.solid->mesh.vertices.row(0).transpose()).normalized().eval();
    };
    act("key d key d key d");
    EXPECT_TRUE(
        eventually([&] { return (x_axis() - Vec4(1, 0, 0, 1).normalized()).norm() < 0.1; }));
    EXPECT_TRUE(viewpoint.angles.isZero());
    act("mouseup 1");
}

TEST_F(Interacting, BodiesAreDuplicatedAndDeletedAndUndoAndRestartAgree) {
    click("Bodies");
    click("Duplicate");
    ASSERT_TRUE(eventually([&] { return bodies() == 2; }));
    EXPECT_EQ(app.selection().active(), 1);
    EXPECT_NEAR((measure(state().bodies[1]).centre - centre()).norm(), 1.15, 0.02);

    click(state().bodies.front().name);
    act("key Delete");
    ASSERT_TRUE(eventually([&] { return bodies() == 1 && app.selection().active() == 1; }));
    act("key ctrl+z");
    ASSERT_TRUE(eventually([&] { return bodies() == 2; }));
    act("key ctrl+z");
    ASSERT_TRUE(eventually([&] { return bodies() == 1; }));
    act("key ctrl+shift+z");
    ASSERT_TRUE(eventually([&] { return bodies() == 2; }));

    act("key space key r");
    ASSERT_TRUE(eventually([&] { return state().step == 0; }));
    EXPECT_EQ(bodies(), 2);
    EXPECT_TRUE(state().history.empty());
    EXPECT_NEAR(centre().y(), 0.5, 1e-12) << "it is as it was at the start";

    act("key Delete");
    act("key Delete");
    ASSERT_TRUE(eventually([&] { return bodies() == 0; }));
    act("key f key g key n key ctrl+d key t key t key t key t key d");
    EXPECT_EQ(problem(), "");
}

TEST_F(Interacting, ABookmarkBringsAViewBack) {
    act("key e key e key d");
    ASSERT_TRUE(glides_to_rest());
    const Frame kept = viewpoint.frame();
    click("Keep this view");
    act("key v");
    ASSERT_TRUE(glides_to_rest());
    EXPECT_TRUE(viewpoint.frame().matrix().isIdentity());
    click("Go");
    ASSERT_TRUE(glides_to_rest());
    EXPECT_TRUE(viewpoint.frame().matrix().isApprox(kept.matrix()));
}

TEST_F(Interacting, AKeyThatIsBoundAgainWorksAndIsRemembered) {
    click("Window");
    click("Settings");
    click("knife");
    act("key ctrl+j");
    act("key Escape");
    act("key 2");
    EXPECT_EQ(app.tools().chosen_name(), "grab");
    act("key ctrl+j");
    EXPECT_EQ(app.tools().chosen_name(), "knife");
    EXPECT_THAT(read_file(settings_folder / "settings.toml"), HasSubstr("knife = \"Ctrl+J\""));
}

TEST_F(Interacting, APausedWindowDrawsNothingUntilItIsTouched) {
    act("key space");
    ASSERT_TRUE(eventually([&] { return app.is_resting(); }));
    const int drawn = ImGui::GetFrameCount();
    for (int frame = 0; frame < 5; ++frame) app.frame();
    EXPECT_EQ(ImGui::GetFrameCount(), drawn);
    act("key e");
    EXPECT_GT(ImGui::GetFrameCount(), drawn);
    EXPECT_GT(viewpoint.offset, 0.0);
}

TEST_F(Interacting, ATinyOrHiddenWindowDoesNoHarm) {
    for (const auto& [width, height] : {std::pair(600, 400), {90, 50}, {1, 1}}) {
        resize(width, height);
        ASSERT_EQ(ImGui::GetIO().DisplaySize.x, static_cast<float>(width));
        for (const Page page : {Page::kGallery, Page::kSettings, Page::kHelp, Page::kNone}) {
            app.actions().page = page;
            app.frame();
        }
        for (std::size_t mode = 0; mode < kViewModeNames.size(); ++mode) {
            app.actions().perform(Action::kNextViewMode);
            app.frame();
        }
    }
    act("search --name ' - Choron$' windowunmap --sync");
    act("search --name ' - Choron$' windowmap --sync");
    resize(1280, 720);
    EXPECT_EQ(problem(), "");
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0, 0.01);
}

class WithAHeavyScene : public InTheWindow {
protected:
    WithAHeavyScene()
        : InTheWindow(Document("world.iterations = 60\n[[body]]\n"
                               "shape = { type = 'box', cells = [11, 11, 11, 10] }\n"
                               "position = [0, 0.5, 0, 0]\nmaterial.young = 2e4",
                               "heavy")) {}
};

TEST_F(WithAHeavyScene, TheCameraTheSliceAndThePanelsAnswerWithinAStep) {
    ASSERT_GT(state().bodies.front().pieces.front().solid->mesh.element_count(), 300'000);
    const auto frames_without_a_step = [&](const std::string& input, const auto& has_worked) {
        const int step = state().step;
        act(input);
        EXPECT_TRUE(has_worked()) << input;
        return state().step == step;
    };
    const Vec3 eye = viewpoint.camera().eye;
    const Vec2 ghosts = on("Ghosts");
    const std::array answered{
        frames_without_a_step("click 4", [&] { return viewpoint.camera().eye != eye; }),
        frames_without_a_step("key --repeat 40 --delay 1 e",
                              [&] { return app.drawn_slice().triangles.empty(); }),
        frames_without_a_step(
            fmt::format("mousemove {:.0f} {:.0f} click 1", ghosts.x(), ghosts.y()),
            [&] { return app.viewer().display.mode == ViewMode::kGhosts; })};
    EXPECT_THAT(answered, testing::Contains(true));
}

}  // namespace
}  // namespace choron::test
