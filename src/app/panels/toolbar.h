#pragma once

#include "app/controls.h"

namespace choron {

/// The bar along the top: the tools, undo, the views and the pages. Returns the height that it
/// needs, since it takes more lines in a narrow window.
double draw_toolbar(Sandbox& sandbox, Controls& controls, const Viewport& area);

}  // namespace choron
