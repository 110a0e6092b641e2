#pragma once

#include "app/preferences.h"

namespace choron {

/// The picture's quality, the text's size, and the keys.
void draw_settings(Preferences& preferences, std::optional<Action>& rebinding);

}  // namespace choron
