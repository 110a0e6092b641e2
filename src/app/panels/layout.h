#pragma once

#include "app/input.h"

namespace choron {

/// How the window is shared out. In a small one, the columns give way to the picture.
struct Layout {
    static Layout of(const Vec2& window, double toolbar_height, bool wants_sidebar, bool has_shots);

    /// Makes the picture as large as fits in its `room` at this aspect.
    void frame(double aspect);

    Viewport toolbar;
    std::optional<Viewport> sidebar;
    Viewport room;
    Viewport picture = room;
    std::optional<Viewport> bearings;
    Viewport timeline;
    Viewport page;  ///< all that is under the toolbar
};

}  // namespace choron
