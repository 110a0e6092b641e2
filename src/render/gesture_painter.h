#pragma once

#include "render/brush.h"
#include "snapshot/gesture.h"

namespace choron {

/// Draws what the tools show. What lies off the slice is drawn as if in it.
void paint_gesture(const Gesture& gesture, const Frame& slice, const Brush& brush);

}  // namespace choron
