#pragma once

#include <string>
#include <variant>

#include "render/panes.h"

// What the person at the window does. Positions are in the window's units, from its top left.

namespace choron {

struct Modifiers {
    bool shift = false;
    bool control = false;
    bool alt = false;
};

/// At the last `PointerMove`'s position.
struct ButtonDown {
    bool is_left;
    Modifiers modifiers;
};

struct ButtonUp {};

struct PointerMove {
    Vec2 position;
    Modifiers modifiers;
};

struct Scroll {
    double notches;  ///< positive is away from the person
    Modifiers modifiers;
};

struct KeyDown {
    int key;  ///< as GLFW numbers them, but following the keyboard's layout for letters
    bool is_repeat;
    Modifiers modifiers;
};

struct FileDrop {
    std::string path;
};

struct CloseRequest {};

/// The window has been uncovered or resized, or the pointer has left it.
struct Disturbance {};

using InputEvent = std::variant<ButtonDown, ButtonUp, PointerMove, Scroll, KeyDown, FileDrop,
                                CloseRequest, Disturbance>;

/// The part of the window that shows the slice.
struct Viewport {
    Vec2 corner = Vec2::Zero();
    Vec2 size = Vec2::Ones();

    double aspect() const { return size.x() / size.y(); }

    Viewport of(const Pane& pane) const {
        const Vec2 top_left(pane.area.min().x(), 1.0 - pane.area.max().y());
        return {corner + top_left.cwiseProduct(size), pane.area.sizes().cwiseProduct(size)};
    }

    bool contains(const Vec2& position) const {
        return to_picture(position).cwiseAbs().maxCoeff() <= 1.0;
    }

    /// To and from a `Lens`'s points.
    Vec2 to_picture(const Vec2& position) const {
        return (2.0 * (position - corner).cwiseQuotient(size) - Vec2::Ones())
            .cwiseProduct(Vec2(1, -1));
    }
    Vec2 to_window(const Vec2& point) const {
        return corner + (point.cwiseProduct(Vec2(1, -1)) + Vec2::Ones()).cwiseProduct(size) / 2.0;
    }
};

}  // namespace choron
