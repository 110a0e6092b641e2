#pragma once

#include <functional>
#include <string>

#include "bodies/state.h"

namespace choron {

/// The motion that is to be edited.
struct Original {
    int last_step = 0;
    std::function<double(int)> time_of;
    std::function<State(int)> state_at;
};

/// The cause to give for a step that a recording does not have.
std::string no_such_step(int step, int last_step);

}  // namespace choron
