#pragma once

#include <functional>

#include "bodies/state.h"

namespace choron {

/// Runs a tool. If that says it did something, `undo` can go back to before it. A stroke has one
/// checkpoint, from before the first of its moves that did something, whatever comes between them.
void undoably(State& state, StrokeId stroke, const std::function<bool()>& tool);

/// Puts the bodies back as they were before the last tool: which there are, and their pieces, pins,
/// joints, places and speeds. The clock, the settings and the materials stay as they are. Hands and
/// scalpels let go.
void undo(State& state);

/// The same, to how they were before the last `undo`, unless a tool has been used since.
void redo(State& state);

}  // namespace choron
