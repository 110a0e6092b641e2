#pragma once

#include "app/actions.h"

namespace choron {

/// The bar along the top: the menus, the tools, undo and the views. Returns the height that it
/// needs, since it takes more lines in a narrow window.
double draw_toolbar(const ToolContext& context, const Toolbox& tools, Actions& actions,
                    const Viewport& area);

/// The present tool's settings, in the picture's top left corner or beside its legend.
void draw_tool_card(Toolbox& tools, const Display& display, const Viewport& picture);

}  // namespace choron
