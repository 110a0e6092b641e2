#pragma once

#include "app/actions.h"

namespace choron {

/// A replay's handles, and how they change its motion. There may be no replay.
void draw_edit_panel(Replay* replay, Actions& actions);

}  // namespace choron
