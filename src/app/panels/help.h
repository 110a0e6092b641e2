#pragma once

#include "app/input.h"

namespace choron {

/// The list of controls. Closing it clears `is_open`.
void draw_help(const Viewport& viewport, bool& is_open);

}  // namespace choron
