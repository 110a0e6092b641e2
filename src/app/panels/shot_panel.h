#pragma once

#include "app/exporter.h"
#include "app/tools/tool.h"

namespace choron {

/// Adds shots, and edits the one under the playhead.
void draw_shots(const ToolContext& context, Exporter& exporter, Messages& messages);

}  // namespace choron
