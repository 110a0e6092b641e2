#pragma once

#include "bodies/state.h"
#include "math/ball.h"

// Tools cut ropes and springs where they are drawn. Both return whether they cut any.

namespace choron {

bool sever_strands(State& state, const Blade& blade);
bool sever_strands(State& state, const Ball& eraser);

}  // namespace choron
