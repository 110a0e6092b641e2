#pragma once

#include <string>

#include "app/controls.h"

namespace choron {

std::string_view tool_hint(Tool tool);

/// What the person is likeliest to want to know now.
std::string hint_for(const Sandbox& sandbox, Controls& controls);

/// A tip, with the action's key after it.
std::string with_key(const Keymap& keys, Action action, std::string_view explanation);

/// A button that does what the action's key does.
void action_button(Controls& controls, const char* label, Action action,
                   std::string_view explanation, float width = 0.0F);

}  // namespace choron
