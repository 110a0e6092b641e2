#pragma once

#include "app/input.h"
#include "app/sandbox.h"
#include "app/tools/toolbox.h"

namespace choron {

/// What is written over the picture: timings, the tools, a hint, and any problem.
void draw_overlay(Sandbox& sandbox, Toolbox& tools, const Viewport& viewport, double frame_ms);

}  // namespace choron
