#include "editing/original.h"

#include <fmt/core.h>

namespace choron {

std::string no_such_step(int step, int last_step) {
    return fmt::format("there is no step {}: the recording ends at step {}", step, last_step);
}

}  // namespace choron
