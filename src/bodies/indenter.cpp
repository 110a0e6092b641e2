#include "bodies/indenter.h"

#include <algorithm>

namespace choron {

bool Indenter::advance() {
    if (steps_in == steps && wait != kUntilLetGo) is_leaving |= wait-- == 0;
    steps_in = is_leaving ? steps_in - 1 : std::min(steps, steps_in + 1);
    return steps_in >= 0;
}

}  // namespace choron
