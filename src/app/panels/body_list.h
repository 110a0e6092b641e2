#pragma once

#include "app/actions.h"

namespace choron {

/// The bodies. A click selects one, and with Shift or Ctrl one more.
void draw_body_list(const Session& session, Selection& selection, Viewpoint& viewpoint);

/// What can be done with the selection.
void draw_body_buttons(const ToolContext& context, Actions& actions);

}  // namespace choron
