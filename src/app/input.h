#pragma once

#include <string>
#include <variant>

#include "render/camera.h"

// What the person at the window does. Positions are in the window's units, from its top left.

namespace choron {

struct Modifiers {
    bool shift = false;
    bool control = false;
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

using InputEvent =
    std::variant<ButtonDown, ButtonUp, PointerMove, Scroll, KeyDown, FileDrop, CloseRequest>;

/// The part of the window that shows the slice.
struct Viewport {
    Vec2 corner = Vec2::Zero();
    Vec2 size = Vec2::Ones();

    double aspect() const { return size.x() / size.y(); }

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
