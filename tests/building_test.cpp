// Making a scene in the window, and not losing it.

#include <csignal>

#include "app/panels/hints.h"
#include "base/files.h"
#include "support/models.h"
#include "support/window.h"

namespace choron::test {
namespace {

class Building : public InTheWindow {
protected:
    void start_anew() {
        act("key ctrl+n");
        settle();
        ASSERT_TRUE(state().bodies.empty() && live.is_at_set_up());
    }

    void put_down(const std::string& tile, const Vec3& at) {
        click("Add");
        click("palette " + tile);
        click(on_screen(at));
        settle();
    }

    void enter(std::string_view field, std::string_view value) {
        click(field);
        type(value);
        settle();
    }

    void choose(std::string_view list, std::string_view item) {
        click(list);
        click(item);
        settle();
    }

    void pull(const Vec2& from, const Vec2& shift) {
        drag(from, shift);
        act("mouseup 1");
        settle();
    }

    void run_to(int step) {
        ASSERT_TRUE(eventually([&] { return state().step >= step; }));
        act("key space");
        live.halt();
    }

    void restart() {
        act("key r");
        settle();
        ASSERT_EQ(state().step, 0);
    }

    Vec4 centre_of(std::size_t body) { return measure(state().bodies.at(body)).centre; }
    std::string text() const { return document().set_up()->text.text(); }

    Scratch scratch;
};

TEST_F(Building, ARampAStackAPendulumAndASprungJellyRunAsTheirFileDoes) {
    start_anew();
    put_down("plank", {-1.9, 0, 1});
    choose("Kind", "static");
    enter("Turn XY", "-20");
    click("Set down");

    for (int height = 0; height < 3; ++height) put_down("block", {0, 0.6 * height, 0});
    enter("Turn XW", "30");

    put_down("marble", {-1, 0, -1});
    enter("Position y", "2.2");
    click("Join");
    click(on_screen({-1, 2.2, -1}));
    click(on_screen({-2, 2.4, -0.76}));
    settle();

    put_down("jelly", {2, 0, 0});
    enter("Position y", "1.2");
    click("Join");
    choose("Joint", "spring");
    click(on_screen({2, 1.55, 0}));
    click(on_screen({2, 2.6, 0}));
    settle();

    ASSERT_EQ(problem(), "");
    ASSERT_EQ(state().bodies.size(), 6);
    EXPECT_NEAR(measure(state().bodies[0]).bounds.min.y(), 0.0, 1e-5);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(centre_of(1 + i).y(), 0.3 + 0.6 * i, 1e-5);
    EXPECT_NEAR(measure(state().bodies[3]).bounds.size().w(), 0.6 * (std::cos(radians(30)) + 0.5),
                1e-9);
    const std::uint64_t set_up = state().hash();

    act("key space");
    run_to(40);
    EXPECT_LT(centre_of(4).y(), 1.9) << "the pendulum swings";
    EXPECT_GT(centre_of(4).y(), 1.0);
    EXPECT_GT(centre_of(5).y(), 0.6) << "the spring holds";
    EXPECT_NEAR(centre_of(3).y(), 1.5, 0.01) << "the stack stands";
    const auto played = std::pair(state().step, state().hash());
    restart();
    EXPECT_EQ(state().hash(), set_up);

    EXPECT_EQ(app.files().title(), "untitled*");
    act("key ctrl+s");
    type((scratch / "mine").string());
    EXPECT_EQ(app.files().title(), "mine");
    EXPECT_THAT(scratch.files(), ElementsAre("mine.toml"));
    EXPECT_THAT(read_file(scratch / "mine.toml"),
                AllOf(HasSubstr(R"(rotation = [{ plane = "xw", degrees = 30 }])"),
                      HasSubstr(R"(type = "hinge")"), HasSubstr(R"(bodies = ["jelly"])")));

    start_anew();
    click("File");
    click("mine.toml");
    settle();
    run_to(30);
    for (const auto& [step, hash] : {played, std::pair(state().step, state().hash())}) {
        EXPECT_EQ(scratch.choron(fmt::format("run mine.toml --steps {} --json", step))
                      .json()["state_hash"],
                  fmt::format("{:016x}", hash));
    }
}

TEST_F(Building, TheGizmoMovesAlongWTurnsThroughItAndResizesInWholeSteps) {
    start_anew();
    put_down("block", {0, 0, 0});
    click("Arrange");
    const Vec2 middle = on_screen({0, 0.3, 0});
    pull(on("gizmo w"), 0.3 * (on("gizmo w") - middle));
    pull(on("gizmo y"), on_screen({0, 1.3, 0}) - middle);
    EXPECT_THAT(text(), HasSubstr("position = [0, 1.3, 0, 0.2]"));

    click("Resize");
    pull(on("gizmo x"), on("gizmo x") - on_screen({0, 1.3, 0}));
    EXPECT_THAT(text(), HasSubstr("size = [1.2, 0.6, 0.6, 0.6]"));

    click("Turn");
    pull(on("gizmo XW"), {42, 0});
    EXPECT_THAT(text(), HasSubstr(R"([{ plane = "xw", degrees = 30 }])"));

    drag(on("gizmo XY"), {-40, -40});
    act("key Escape mouseup 1 key End");
    settle();
    EXPECT_NEAR(centre().y(), 0.3, 1e-9);
    EXPECT_EQ(document().depth(), 6);
}

TEST_F(Building, SeveralAreSelectedDuplicatedHiddenAndDeleted) {
    start_anew();
    put_down("block", {-1, 0, 0});
    put_down("block", {0, 0, 0});
    act("key 9 keydown shift");
    click(on_screen({-1.1, 0.2, 0.3}));
    act("keyup shift key ctrl+d");
    settle();
    ASSERT_EQ(state().bodies.size(), 4);
    EXPECT_LT((centre_of(3) - centre_of(2) - Vec4::UnitX()).norm(), 1e-9);
    act("key ctrl+h");
    settle();
    EXPECT_NEAR(volume(app.drawn_slice()), 2 * 0.216, 1e-4);
    act("key ctrl+a key Delete");
    settle();
    EXPECT_TRUE(state().bodies.empty());
}

TEST_F(Building, RestartKeepsWhereABodyWasArrangedAndItsPin) {
    run_to(10);
    click("Arrange");
    pull(on("gizmo y"), on_screen({0, 1.5, 0}) - on_screen({0, 0.5, 0}));
    act("key 6");
    click(on_screen({0, 1.9, 0.5}));
    settle();
    const Vec4 arranged = centre();
    EXPECT_NEAR(arranged.y(), 1.5, 0.06);

    restart();
    EXPECT_LT((centre() - arranged).norm(), 1e-3);
    EXPECT_FALSE(state().bodies[0].pieces[0].pinned.empty());
    EXPECT_FALSE(document().has_saved_bodies());
    act("key space");
    run_to(60);
    EXPECT_GT(centre().y(), 1.2);
}

TEST_F(Building, UndoTakesBackEditsAndCutsInTheOrderInWhichTheyWereMade) {
    const auto cut = [&](const Vec4& normal) {
        live.send(Cut{{.plane = {normal, 0.1}, .only_at = Vec4(-0.4, 0.5, -0.4, 0)}});
        settle();
    };
    const auto shows = [&](const char* key, std::size_t bodies, std::size_t count) {
        act(fmt::format("key {}", key));
        settle();
        EXPECT_EQ(std::pair(state().bodies.size(), bodies == 0 ? 0 : pieces()),
                  std::pair(bodies, count))
            << key;
    };
    cut(Vec4::UnitX());
    put_down("block", {2, 0, 0});
    cut(Vec4::UnitZ());
    shows("ctrl+a key Delete", 0, 0);
    shows("ctrl+z", 2, 3);
    shows("ctrl+z", 2, 2);
    shows("ctrl+z", 1, 2);
    shows("ctrl+z", 1, 1);
    shows("ctrl+y", 1, 2);
    shows("ctrl+y", 2, 2);
    shows("ctrl+y", 2, 3);
    shows("ctrl+y", 0, 0);
}

TEST_F(Building, ACutAtTheSetUpIsPartOfIt) {
    act("key space");
    restart();
    act("key 2");
    pull(on_screen({0.1, 1.4, 0}), on_screen({0.1, -0.4, 0}) - on_screen({0.1, 1.4, 0}));
    restart();
    EXPECT_EQ(pieces(), 2);
    act("key ctrl+z");
    settle();
    EXPECT_EQ(pieces(), 1);
    EXPECT_FALSE(document().is_modified());
}

TEST_F(Building, ADroppedModelJoinsTheSceneAndItsOptionsKeepTheOtherBodies) {
    app.files().import.elements = 500;
    app.controls().handle(FileDrop{scratch.write("ell.obj", obj_of(surface_of(ell_model())))},
                          app.viewport(), {});
    settle();
    click("Bodies");
    click("Z is up");
    settle();
    ASSERT_EQ(state().bodies.size(), 2);
    EXPECT_LT(bounds_of(live.scene().start.bodies[1]).size().y(), 0.51 * kShownSize);
    EXPECT_LT(max_penetration(live.scene().start), 1e-5);
}

TEST_F(Building, WhateverWouldDropUnsavedWorkAsksAndOffersToSave) {
    const std::string other = scratch.write("other.toml", fmt::format("[[body]]\n{}", kSmallBox));
    put_down("block", {2, 0, 0});
    for (const std::function<void()>& threat : std::vector<std::function<void()>>{
             [&] { act("key ctrl+n"); }, [&] { act("key ctrl+q"); },
             [&] { app.controls().handle(CloseRequest{}, app.viewport(), {}); },
             [&] { app.controls().handle(FileDrop{other}, app.viewport(), {}); },
             [&] { app.files().open("melon"); }}) {
        threat();
        settle();
        EXPECT_THAT(question(), HasSubstr("not saved"));
        act("key Escape");
        ASSERT_TRUE(app.is_open() && state().bodies.size() == 2);
    }

    act("key ctrl+o");
    type(other);
    settle();
    click("Save");
    type(other);
    EXPECT_THAT(question(), HasSubstr("is there already"));
    act("key Escape key ctrl+n");
    click("Save");
    type((scratch / "kept.toml").string());
    settle();
    EXPECT_TRUE(state().bodies.empty());
    EXPECT_EQ(load_scene(scratch / "kept.toml").start.bodies.size(), 2);
}

TEST_F(Building, AReplayTakesNoModelAndAToolChosenInItIsReadyAfterwards) {
    run_to(5);
    act("key Left");
    ASSERT_NE(app.sessions().replay(), nullptr);
    act("key ctrl+i");
    ASSERT_FALSE(app.files().request());

    act("key 8");
    act("key l");
    ASSERT_EQ(app.sessions().replay(), nullptr);
    settle();
    click(on_screen({2, 0, 0}));
    settle();
    EXPECT_EQ(document().scene().start.bodies.size(), 2);
}

TEST_F(Building, CutsAreAskedAboutTooAndCanBeSaved) {
    live.send(Cut{{.plane = {Vec4::UnitX(), 0.1}}});
    settle();
    act("key ctrl+n");
    click("Save with the cuts");
    type((scratch / "cut").string());
    EXPECT_EQ(load_scene(scratch / "cut.toml").start.bodies.at(0).pieces.size(), 2);
}

TEST_F(Building, AFileThatChangesElsewhereDoesNotReplaceUnsavedEdits) {
    app.files().open(scratch.write("a.toml", fmt::format("[[body]]\n{}", kSmallBox)));
    settle();
    act("key ctrl+d");
    settle();
    scratch.write("a.toml", fmt::format("[[body]]\n{}name = 'theirs'", kSmallBox));
    ASSERT_TRUE(eventually([&] { return !question().empty(); }));
    settle();
    click("Keep mine");
    settle();
    EXPECT_EQ(state().bodies.size(), 2);
}

TEST_F(Building, AToolLeavesThePanelOpenSlowMotionIsLiveAndAKeyLeavesOnlyThePicture) {
    click("World");
    click("Knife");
    EXPECT_TRUE(ui::place_of("Gravity y") && ui::place_of("Push apart"));
    choose("Speed", "0.25×");
    EXPECT_EQ(live.speed(), 0.25);
    EXPECT_FALSE(live.is_paused());
    act("key F11");
    EXPECT_EQ(app.viewport().size, Vec2(1280, 720));
    EXPECT_FALSE(ui::place_of("Knife"));
}

TEST_F(Building, AQuarterTurnInYwSaysWhereTheFloorWent) {
    act("key w");
    ASSERT_TRUE(glides_to_rest());
    EXPECT_THAT(hint_for({app.sessions(), app.editor(), app.selection(), app.viewer(), app.files()},
                         app.tools(), {}),
                HasSubstr("0.50 m above the floor"));
}

TEST(AfterAKill, TheUnsavedSceneComesBack) {
    const Scratch scratch;
    scratch.write("a.toml", fmt::format("# mine\n[[body]]\n{}", kSmallBox));
    const Outcome killed = scratch.shell(fmt::format(R"(
        export DISPLAY='{}' XDG_CONFIG_HOME=$PWD
        $CHORON a.toml & program=$!
        xdotool search --sync --name '^a - Choron$' mousemove 800 300 key ctrl+d
        for try in $(seq 600); do [ -e choron/autosave/1/scene.toml ] && break; sleep 0.1; done
        kill -KILL $program; wait $program)",
                                                     std::getenv("DISPLAY")));
    ASSERT_EQ(killed.status, 128 + SIGKILL) << killed.err;

    App app(Document::blank(), PreferencesFile(scratch / "choron/settings.toml"));
    EXPECT_THAT(app.messages().question().value_or(Question()).text, HasSubstr("changes to a "));
    app.messages().answer(0);
    EXPECT_EQ(app.files().title(), "a*");
    app.files().save();
    EXPECT_EQ(load_scene(scratch / "a.toml").start.bodies.size(), 2);
    EXPECT_THAT(read_file(scratch / "a.toml"), HasSubstr("# mine"));
    EXPECT_FALSE(Autosave::left_behind(scratch / "choron/autosave"));
}

}  // namespace
}  // namespace choron::test
