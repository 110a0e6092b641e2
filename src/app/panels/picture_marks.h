#pragma once

#include <functional>

#include "app/tools/sketch.h"
#include "document/set_up.h"

// What the window draws over the picture, whichever tool is in hand.

namespace choron {

/// The vertices that are held by those of its pins that `shows` says, if they are near the slice.
void mark_pins(Sketch& sketch, const Body& body, const std::function<bool(int pin)>& shows);

/// Those that the pin tool or an event has put in. A scene's own boxes may hold thousands.
void mark_tool_pins(Sketch& sketch, const State& state, const SetUp& set_up);

/// An arrow at the pane's edge for the selected body if it has left the picture, and for the
/// nearest few others that have.
void mark_offscreen_bodies(Sketch& sketch, const State& state, const Snapshot& snapshot,
                           BodyId selected);

}  // namespace choron
