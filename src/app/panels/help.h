#pragma once

#include "app/keymap.h"

namespace choron {

/// The list of controls. Returns whether the person has asked for the tour.
bool draw_help(const Keymap& keys);

}  // namespace choron
