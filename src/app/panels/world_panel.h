#pragma once

#include "app/scene_editor.h"

namespace choron {

/// Gravity, the floor, the walls and the solver.
void draw_world_panel(SceneEditor& editor);

}  // namespace choron
