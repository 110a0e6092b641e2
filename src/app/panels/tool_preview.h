#pragma once

#include <optional>

#include "app/tools/toolbox.h"

namespace choron {

/// Draws the pins, a replay's handles, and the tools' labels over the picture. There is no aim
/// while the pointer is over a panel.
void draw_tool_preview(const Sandbox& sandbox, const Toolbox& tools, const Viewport& viewport,
                       const std::optional<Aim>& aim);

}  // namespace choron
