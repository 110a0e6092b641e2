#pragma once

#include "app/input.h"
#include "app/sandbox.h"
#include "app/tools/grab_tool.h"

namespace choron {

/// What is written over the picture: timings, a hint, the hand, and any problem.
void draw_overlay(Sandbox& sandbox, const GrabTool& grab, const Viewport& viewport,
                  double frame_ms);

}  // namespace choron
