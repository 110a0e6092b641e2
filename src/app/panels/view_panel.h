#pragma once

#include "app/actions.h"

namespace choron {

/// The slice's place and angles, the present view's options, the teaching aids, and bookmarks.
void draw_view_panel(Viewer& viewer, const Snapshot& snapshot, SceneEditor& editor,
                     Actions& actions);

/// A row of buttons, which switch these on and off.
void choose_overlays(const char* label, std::initializer_list<Overlay> offered, Overlays& overlays);

}  // namespace choron
