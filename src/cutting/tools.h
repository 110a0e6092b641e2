#pragma once

#include "bodies/state.h"
#include "math/ball.h"

// The tools act on every body that they meet, where it is now, unless it is static. Each returns
// whether it did anything.

namespace choron {

/// Cuts along one move of a blade. Pieces that come apart are given the relative speed `part`.
/// Moves with the same `stroke` join up, until `end_stroke`.
bool cut_with(State& state, const Blade& blade, double part, StrokeId stroke);
void end_stroke(State& state, StrokeId stroke);

/// Carves a ball away. It is only as fine as the mesh: a ball that lies in matter takes at least
/// the nearest vertex.
bool erase(State& state, const Ball& ball);

/// Holds the vertices in the ball where they are; or the nearest, if it lies between them.
bool pin(State& state, const Ball& ball);
bool unpin(State& state, const Ball& ball);

/// Whether it is the one that `pin` uses. All that the tool holds of a body shares that, so that
/// the list does not grow with each use.
bool is_tools_pin(const Pin& pin);

/// Takes each running scalpel a step further.
void move_scalpels(State& state);

}  // namespace choron
