#pragma once

#include "app/controls.h"

namespace choron {

/// What is written over the picture: a hint or news, a load's progress, and any problem.
void draw_overlay(Sandbox& sandbox, Controls& controls, const Viewport& viewport);

}  // namespace choron
