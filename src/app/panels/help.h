#pragma once

#include "app/keymap.h"
#include "app/tools/toolbox.h"

namespace choron {

/// The list of controls. Returns whether the person has asked for the course.
bool draw_help(const Keymap& keys, const Toolbox& tools);

}  // namespace choron
