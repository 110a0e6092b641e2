#pragma once

#include "app/tools/tool.h"

namespace choron {

/// What is written over the picture: any hint, the progress of slow work, and any problem.
void draw_overlay(const ToolContext& context, Messages& messages, const std::string& hint,
                  const Viewport& viewport);

}  // namespace choron
