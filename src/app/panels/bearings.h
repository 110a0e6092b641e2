#pragma once

#include <optional>

#include "app/actions.h"

namespace choron {

/// Where the world's four axes point. A click on one looks along it, and a drag orbits.
void draw_compass(Viewpoint& viewpoint, double side);

/// The slice's normal as an upright scale, with each body's extent. The slice is dragged on it.
class WRuler {
public:
    void draw(const Session& session, Viewer& viewer, Selection& selection, const Vec2& size);

private:
    double low_ = 0.0;
    double high_ = 0.0;
};

/// The column to the picture's right, which holds both.
class Bearings {
public:
    void draw(const ToolContext& context, Actions& actions, const Viewport& area);

private:
    WRuler ruler_;
};

}  // namespace choron
