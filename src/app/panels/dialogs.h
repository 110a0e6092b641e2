#pragma once

#include "app/input.h"
#include "app/studio.h"

namespace choron {

/// Any question, or else the progress of any export. The rest of the window waits for them.
void draw_dialogs(Sandbox& sandbox, Studio& studio, const Viewport& viewport);

}  // namespace choron
