#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "app/controls.h"
#include "app/panels/desk.h"
#include "app/sandbox.h"
#include "app/screen.h"
#include "app/window.h"
#include "base/timing.h"

namespace choron {

/// The interactive program. Data goes one way round:
///
///     input -> command -> world -> snapshot -> slicer -> picture
class App {
public:
    App(Scene scene, PreferencesFile preferences);

    bool is_open() const { return !controls_.has_quit; }

    /// Handles the input that has arrived, and draws once. While nothing changes, it waits a
    /// moment for input instead.
    void frame();

    bool is_resting() const { return is_resting_; }

    Sandbox& sandbox() { return sandbox_; }
    Studio& studio() { return studio_; }
    Controls& controls() { return controls_; }
    Desk& desk() { return desk_; }
    const Viewport& viewport() const { return desk_.layout().picture; }

    const Renderer& renderer() const { return screen_.renderer(); }

    /// The triangles of the last slice that was drawn.
    TriangleMesh drawn_slice() const { return renderer().slicer().read_back(); }

private:
    /// What can change the picture with no input.
    using Signs =
        std::tuple<std::shared_ptr<const Snapshot>, View, Display, std::string, std::string, bool>;

    Gesture update(double seconds);
    bool has_changed();
    void settle(bool is_disturbed);
    void draw_picture(Gesture tools);
    void save_preferences();

    PreferencesFile preferences_;
    Window window_{preferences_.values.window};
    Screen screen_;
    Sandbox sandbox_;
    Studio studio_{sandbox_};
    Controls controls_{sandbox_, studio_, preferences_.values};
    Desk desk_{sandbox_, studio_, controls_, preferences_.values};
    Stopwatch since_last_frame_;
    double frame_ms_ = 16.7;  ///< a running mean
    Signs signs_;
    Stopwatch since_change_;
    int calm_frames_ = 0;
    bool is_resting_ = false;
};

}  // namespace choron
