#pragma once

#include <cstdlib>

#include "app/app.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {

/// Drives the real window with real X events, which xdotool makes. It needs a display of its own,
/// with no window manager: ctest starts these tests under Xvfb.
class InTheWindow : public ::testing::Test {
protected:
    InTheWindow() { act("mousemove 1200 100"); }

    /// Sends input, and draws enough frames for the window and its panels to have seen it.
    void act(const std::string& input) {
        ASSERT_EQ(std::system(("xdotool " + input).c_str()), 0);
        for (int frame = 0; frame < 3; ++frame) app.frame();
    }

    void click(int x, int y) {
        act(fmt::format("mousemove {} {}", x, y));
        act("mousedown 1");
        act("mouseup 1");
    }

    void click(const Vec2& at) { click(static_cast<int>(at.x()), static_cast<int>(at.y())); }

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
        }
        return false;
    }

    const State& state() { return *sandbox.status().state; }
    std::size_t pieces() { return state().bodies.front().pieces.size(); }
    Vec4 centre() { return measure(state().bodies.front()).centre; }

    Vec2 on_screen(const Vec3& x) {
        const Lens lens(sandbox.viewpoint.camera(), app.viewport().aspect());
        return app.viewport().to_window(lens.project(x).value_or(Vec2::Zero()));
    }

    App app{one_body("[view]\ncamera = { eye = [0, 2, 6], target = [0, 0.5, 0] }",
                     "shape = { type = 'box', cells = [2, 2, 2, 2] }\nposition = [0, 0.5, 0, "
                     "0]\nmaterial.young = 1e7")};
    Sandbox& sandbox = app.sandbox();
    const Vec2 background{1100, 200};
};

}  // namespace choron::test
