#include "support/window.h"

#include "materials/uniaxial.h"
#include "scene/material_file.h"
#include "support/models.h"

namespace choron::test {
namespace {

TEST_F(InTheWindow, ADragMovesTheBodyAndShiftMovesItAlongW) {
    const Vec2 top = on_screen({0, 1, 0});
    drag(top, on_screen({1, 1.8, 0}) - top);
    EXPECT_TRUE(eventually([&] { return centre().x() > 0.8 && centre().y() > 1.0; }));
    EXPECT_LT(std::abs(centre().w()), 0.2);

    act("keydown shift mousemove_relative -- 0 -150 keyup shift");
    EXPECT_TRUE(eventually([&] { return centre().w() > 0.6; }));
    act("click --repeat 10 --delay 1 5");
    EXPECT_LT(app.tools().current().hand().value_or(Vec4::Ones()).w(), 0.3);

    act("mouseup 1");
    EXPECT_TRUE(eventually([&] { return state().grabs.empty() && centre().y() < 0.8; }));
    EXPECT_EQ(state().recoveries, 0);
}

// A unit tesseract cut through its centre at an angle a < 45 degrees has the volume 1 / cos(a).
TEST_F(InTheWindow, AnXwTurnChangesTheSlice) {
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0, 0.01);
    act("keydown ctrl");
    drag(background, {-200, 0});
    act("mouseup 1 keyup ctrl");
    const double angle = viewpoint.angles[kXW];
    EXPECT_LT(angle, radians(-25));
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0 / std::cos(angle), 0.01);

    act("key v");
    ASSERT_TRUE(glides_to_rest());
    app.frame();
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0, 0.01);
}

TEST_F(InTheWindow, YwAndZwTurnAndTheSliceSlides) {
    act("keydown ctrl");
    drag(background, {0, -100});
    act("mouseup 1 keydown shift");
    drag(background, {100, 0});
    act("mouseup 1 keyup ctrl");
    EXPECT_GT(viewpoint.angles[kYW], 0.2);
    EXPECT_GT(viewpoint.angles[kZW], 0.2);
    EXPECT_EQ(viewpoint.angles[kXW], 0.0);

    act("click --repeat 50 --delay 1 4 keyup shift");
    EXPECT_GT(viewpoint.offset, 0.9);
    EXPECT_TRUE(app.drawn_slice().triangles.empty());
}

TEST_F(InTheWindow, TheCameraOrbitsZoomsAndPans) {
    const Camera start = viewpoint.camera();
    const Camera& now = viewpoint.camera();
    drag(background, {-100, 0});
    act("mouseup 1");
    EXPECT_GT(now.eye.x(), 1.0);
    EXPECT_EQ(now.target, start.target);

    act("click 4");
    EXPECT_NEAR((now.eye - now.target).norm(), 0.9 * (start.eye - start.target).norm(), 1e-9);

    const Vec2 before = on_screen(start.target);
    act("keydown shift");
    drag(background, {40, 80});
    act("mouseup 1 keyup shift");
    EXPECT_LT((on_screen(start.target) - before - Vec2(40, 80)).norm(), 1.0);
}

TEST_F(InTheWindow, AKnifeStrokeMakesTwoPiecesAndUndoMendsThem) {
    click("Knife");
    EXPECT_EQ(app.tools().chosen_name(), "knife");
    const Vec2 above = on_screen({0.1, 1.4, 0});
    drag(above, on_screen({0.1, -0.4, 0}) - above);
    act("key Escape mouseup 1");
    drag(above, on_screen({0.1, -0.4, 0}) - above);
    EXPECT_EQ(pieces(), 1);
    act("mouseup 1");
    ASSERT_TRUE(eventually([&] { return pieces() == 2; }));
    EXPECT_NEAR(measure(state().bodies.front()).piece_volumes.front(), 0.6, 0.01);
    EXPECT_TRUE(is_closed(app.drawn_slice()));

    act("key ctrl+z");
    EXPECT_TRUE(eventually([&] { return pieces() == 1 && state().history.empty(); }));
    click("Redo");
    EXPECT_TRUE(eventually([&] { return pieces() == 2 && state().future.empty(); }));
}

TEST_F(InTheWindow, TheScalpelCutsAlongABendBeforeItIsLetGo) {
    act("key 3");
    const Vec2 above = on_screen({-0.25, 1.4, 0});
    const Vec2 bend = on_screen({0.2, 0.5, 0});
    const Vec2 below = on_screen({-0.1, -0.5, 0});
    drag(above, bend - above);
    EXPECT_TRUE(eventually([&] { return measure(state().bodies.front()).boundary_volume > 8.3; }));
    EXPECT_EQ(pieces(), 1);
    drag(bend, below - bend);
    EXPECT_TRUE(eventually([&] { return pieces() == 2; }));
    act("mouseup 1");
    EXPECT_EQ(state().history.size(), 1);
}

TEST_F(InTheWindow, TheGuillotinePartsTheHalvesInWAndTurnsToShowBoth) {
    act("key 4");
    click(on_screen({0, 0.5, 0.5}));
    EXPECT_TRUE(
        eventually([&] { return measure(state().bodies.front()).bounds.size().w() > 1.05; }));
    EXPECT_TRUE(eventually([&] { return viewpoint.angles[kXW] > radians(89.99); }));
    EXPECT_EQ(pieces(), 2);
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0, 0.01);
}

TEST_F(InTheWindow, ThePinAndTheEraserWorkWhereTheyAreClicked) {
    const auto pinned = [&] { return state().bodies.front().pieces.front().pinned.size(); };
    act("key 6");
    click(on_screen({0.4, 0.9, 0.5}));
    EXPECT_TRUE(eventually([&] { return pinned() > 0; }));
    act("keydown shift");
    click(on_screen({0.4, 0.9, 0.5}));
    act("keyup shift key 5");
    EXPECT_TRUE(eventually([&] { return pinned() == 0; }));

    click(on_screen({0.4, 0.9, 0.5}));
    EXPECT_TRUE(eventually([&] { return measure(state().bodies.front()).rest_volume < 0.99; }));
    EXPECT_LT(centre().x(), -0.005);
}

TEST_F(InTheWindow, KeysPauseStepResetAndShowHelp) {
    ASSERT_TRUE(eventually([&] { return state().step > 3; }));
    act("key space key r");
    EXPECT_TRUE(eventually([&] { return state().step == 0; }));
    act("key Right");
    EXPECT_TRUE(eventually([&] { return state().step == 1; }));
    act("key F1");
    EXPECT_EQ(app.actions().page, Page::kHelp);
    EXPECT_EQ(state().step, 1);
}

TEST_F(InTheWindow, ThePanelsSetAnglesAndStiffness) {
    act("keydown ctrl");
    click("XW");
    act("keyup ctrl");
    type("30");
    EXPECT_NEAR(degrees(viewpoint.angles[kXW]), 30.0, 1e-9);

    click("ZW spin");
    EXPECT_TRUE(eventually([&] { return viewpoint.angles[kZW] > 0.05; }));

    click("Material");
    click(on("Stiffness", 0.3));
    EXPECT_TRUE(eventually([&] { return state().bodies.front().materials.front().young < 1e5; }));
    const Camera& camera = viewpoint.camera();
    EXPECT_LT((camera.eye - camera.target - Vec3(0, 1.5, 6)).norm(), 1e-9)
        << "a click went through the panel";
}

TEST_F(InTheWindow, ABodyCanBeMadeRigid) {
    for (const char* widget : {"Bodies", "Kind", "rigid"}) click(widget);
    EXPECT_TRUE(eventually([&] { return state().bodies.front().kind == Kind::kRigid; }));
}

TEST_F(InTheWindow, APresetBecomesASplineWhosePointsCanBeDragged) {
    const auto material = [&] { return state().bodies.front().materials.front(); };
    for (const char* widget : {"Material", "Made of", "jelly"}) click(widget);
    ASSERT_TRUE(eventually([&] { return material() == load_material("jelly"); }));

    click("Elastic law");
    click("spline");
    ASSERT_TRUE(eventually([&] { return material().model == Model::kSpline; }));
    const auto stress = [&](double stretch) { return pull(Energy(material()), stretch).stress; };
    const double gentle = stress(1.01);
    const double hard = stress(1.5);
    EXPECT_NEAR(hard / pull(Energy(load_material("jelly")), 1.5).stress, 1.0, 0.005);

    drag({1030, 361}, {0, -25});  // the point at a stretch of 1.52
    act("mouseup 1");
    EXPECT_TRUE(eventually([&] { return stress(1.5) > 1.3 * hard; }));
    EXPECT_NEAR(stress(1.01) / gentle, 1.0, 0.01);
}

TEST_F(InTheWindow, ThePokeToolPressesABallInAndPlotsItsForce) {
    const auto indenter = [&] { return state().indenter.value_or(Indenter()); };
    act("key 7");
    drag(on_screen({0, 1, 0}), {0, 0});
    ASSERT_TRUE(eventually([&] { return indenter().depth() > 0.1; }));
    EXPECT_LT((indenter().direction + Vec4::UnitY()).norm(), 0.01);
    act("mouseup 1");
    EXPECT_TRUE(eventually([&] { return !state().indenter; }));

    ASSERT_EQ(app.ui().pokes().curves().size(), 1);
    const Vec2 deepest =
        std::ranges::max(app.ui().pokes().curves()[0], {}, [](const Vec2& at) { return at.x(); });
    EXPECT_GT(deepest.x(), 0.1);
    EXPECT_GT(deepest.y(), 1e4);
}

TEST_F(InTheWindow, AFailedLoadKeepsTheSceneAndAGoodOneReplacesIt) {
    const Scratch scratch;
    const auto open_file = [&](const std::string& path) {
        click("Scenes");
        click("Open a file");
        type(path);
    };
    click("Add");
    click(on_screen({-1.5, 0, 0}));
    EXPECT_TRUE(eventually([&] { return state().bodies.size() == 2; }));

    const int step = state().step;
    open_file(scratch.write("bad.toml", "[[body]]\nshap = 1"));
    EXPECT_TRUE(eventually([&] { return !problem().empty() && state().step > step; }));
    EXPECT_THAT(problem(), HasSubstr("bad.toml:2: "));
    EXPECT_EQ(state().bodies.size(), 2);

    open_file(project_file("tests/fixtures/16-cell.off"));
    settle();
    click("Discard");
    EXPECT_TRUE(eventually([&] { return state().bodies.front().name == "16-cell"; }));
    EXPECT_EQ(problem(), "");
    EXPECT_NEAR(volume(app.drawn_slice()), volume(slice(session().snapshot(), viewpoint.frame())),
                1e-4);
}

TEST_F(InTheWindow, AModelFromTheBrowserIsScaledAndSetOnTheFloorAndCanBeLiftedAgain) {
    const Scratch scratch;
    std::filesystem::create_directory(scratch / "models");
    scratch.write("models/ell.obj", obj_of(surface_of(ell_model())));
    app.files().import.elements = 500;
    for (const char* widget : {"Scenes", "Browse"}) click(widget);
    type((scratch / "models").string());
    click("ell.obj");
    ASSERT_TRUE(eventually([&] { return state().bodies.front().name == "ell"; }));
    const auto at_start = [&] { return measure(live.scene().start.bodies.front()); };
    EXPECT_NEAR(at_start().bounds.size().x(), kShownSize, 1e-9);
    EXPECT_NEAR(at_start().bounds.min.y(), 0.0, 0.2);

    settle();
    click("Z is up");
    EXPECT_TRUE(eventually([&] { return at_start().bounds.size().y() < 0.51 * kShownSize; }));
}

TEST_F(InTheWindow, AFileThatIsOpenedWhileAnotherLoadsIsTurnedAwayAloud) {
    const Scratch scratch;
    app.files().open(scratch.write("a.toml", fmt::format("[[body]]\n{}name = 'first'", kSmallBox)));
    app.files().open("melon");
    EXPECT_EQ(app.messages().news(), "melon was not opened, since a.toml is still loading");
    EXPECT_TRUE(eventually([&] { return state().bodies.front().name == "first"; }));
}

TEST_F(InTheWindow, ASceneFileReloadsWhenItIsSavedAndAMistakeKeepsTheOldOne) {
    const Scratch scratch;
    const auto save = [&](std::string_view line) {
        return scratch.write("a.toml", fmt::format("[[body]]\n{}{}", kSmallBox, line));
    };
    const auto shows = [&](std::string_view name) {
        return eventually([&] { return state().bodies.front().name == name; });
    };
    app.files().open(save("name = 'first'"));
    ASSERT_TRUE(shows("first"));
    viewpoint.angles[kXW] = 0.25;
    save("name = 'second'");
    EXPECT_TRUE(shows("second"));
    EXPECT_EQ(viewpoint.angles[kXW], 0.25);

    save("name = ");
    EXPECT_TRUE(eventually([&] { return !problem().empty(); }));
    EXPECT_TRUE(shows("second"));
    save("name = 'third'");
    EXPECT_TRUE(shows("third"));
    EXPECT_EQ(problem(), "");
}

}  // namespace
}  // namespace choron::test
