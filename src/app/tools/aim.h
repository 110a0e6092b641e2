#pragma once

#include "render/panes.h"

namespace choron {

/// Where the pointer is, in one pane of the picture.
struct Aim {
    Pane pane;
    Lens lens;
    Vec2 point;

    Ray ray() const { return lens.ray_through(point); }
};

}  // namespace choron
