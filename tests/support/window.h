#pragma once

#include <cstdlib>

#include "app/app.h"
#include "app/depth_range.h"
#include "app/panels/imgui_versions.h"
#include "app/panels/widgets.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {

/// Drives the real window with real X events, which xdotool makes. It needs a display of its own,
/// with no window manager: ctest starts these tests under Xvfb.
class InTheWindow : public ::testing::Test {
protected:
    InTheWindow()
        : InTheWindow(
              Document("[view]\ncamera = { eye = [0, 2, 6], target = [0, 0.5, 0] }\n[[body]]\n"
                       "shape = { type = 'box', cells = [2, 2, 2, 2] }\n"
                       "position = [0, 0.5, 0, 0]\nmaterial.young = 1e7",
                       "box")) {}

    explicit InTheWindow(Document document)
        : app(std::move(document), PreferencesFile(settings_folder / "settings.toml")) {
        act("mousemove 1100 100");
    }

    /// Sends input, and draws enough frames for the window and its panels to have seen it.
    void act(const std::string& input) {
        // NOLINTNEXTLINE(bugprone-command-processor): the input is xdotool's command line
        ASSERT_EQ(std::system(("xdotool " + input).c_str()), 0);
        app.frame();
        while (ui::has_waiting_input()) app.frame();
        app.frame();
        app.frame();
    }

    void click(const Vec2& at) {
        act(fmt::format("mousemove {:.0f} {:.0f} mousedown 1", at.x(), at.y()));
        act("mouseup 1");
    }

    /// A fraction of the way across and down a widget.
    static Vec2 on(std::string_view widget, double across = 0.5, double down = 0.5) {
        const std::optional<Viewport> place = ui::place_of(widget);
        if (!place) throw Error(fmt::format("the window does not show \"{}\"", widget));
        return place->corner + place->size.cwiseProduct(Vec2(across, down));
    }

    void click(std::string_view widget) { click(on(widget)); }

    /// Replaces the text of the field that has the keys.
    void type(std::string_view text) {
        act("key ctrl+a");
        act(fmt::format("type --delay 1 -- '{}'", text));
        act("key Return");
    }

    /// Presses at `from` and moves by `shift`, but does not let go.
    void drag(const Vec2& from, const Vec2& shift) {
        act(fmt::format("mousemove {:.0f} {:.0f} mousedown 1", from.x(), from.y()));
        for (int part = 1; part <= 4; ++part) {
            const Vec2 at = from + part / 4.0 * shift;
            act(fmt::format("mousemove {:.0f} {:.0f}", at.x(), at.y()));
        }
    }

    /// Draws frames until the condition holds, or a minute has gone by.
    bool eventually(const std::function<bool()>& condition) {
        for (const Stopwatch stopwatch; stopwatch.ms() < 60'000; app.frame()) {
            if (condition()) return true;
            if (HasFatalFailure()) break;
        }
        return false;
    }

    bool glides_to_rest() {
        return eventually([&] { return !viewpoint.is_gliding(); });
    }

    /// Draws frames until every edit and load is done, and the world shows it.
    void settle() {
        app.frame();
        ASSERT_TRUE(eventually([&] {
            return !app.editor().is_busy() && !app.tools().current().is_busy() &&
                   !app.files().loader().is_busy() && session().status().is_current;
        }));
        app.frame();
    }

    Replay& replay() {
        if (app.sessions().replay() == nullptr) throw Error("there is no replay");
        return *app.sessions().replay();
    }

    Session& session() { return app.sessions().current(); }
    const State& state() { return session().state(); }
    const Document& document() const { return live.document(); }
    std::string problem() { return app.messages().problem(); }
    std::string question() { return app.messages().question().value_or(Question()).text; }
    bool meets_slice(BodyId body) {
        return choron::meets_slice(session().snapshot(), viewpoint, body);
    }
    std::size_t pieces() { return state().bodies.front().pieces.size(); }
    Vec4 centre() { return measure(state().bodies.front()).centre; }

    Vec2 on_screen(const Vec3& x) {
        const Lens lens(viewpoint.camera(), app.viewport().aspect());
        return app.viewport().to_window(lens.project(x).value_or(Vec2::Zero()));
    }

    Scratch settings_folder;
    App app;
    LiveSession& live = app.sessions().live();
    Viewpoint& viewpoint = app.viewer().viewpoint;
    const Vec2 background{1050, 200};
};

}  // namespace choron::test
