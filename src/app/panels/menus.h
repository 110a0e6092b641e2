#pragma once

#include "app/actions.h"

// The menus that the toolbar's first buttons open.

namespace choron {

void draw_file_menu(Actions& actions, DocumentFiles& files, bool is_live);
void draw_window_menu(Actions& actions);

}  // namespace choron
