#pragma once

#include <string>

#include "app/actions.h"

namespace choron {

/// What the person is likeliest to want to know now.
std::string hint_for(const ToolContext& context, const Toolbox& tools, const Keymap& keys);

/// A tip, with the action's key after it.
std::string with_key(const Keymap& keys, Action action, std::string_view explanation);

/// A button that does what the action's key does.
void action_button(Actions& actions, const char* label, Action action, std::string_view explanation,
                   float width = 0.0F);

}  // namespace choron
