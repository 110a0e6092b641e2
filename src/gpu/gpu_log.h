#pragma once

#include <map>
#include <string>

#include "bodies/ids.h"

namespace choron {

/// What the GPU has done for a world.
struct GpuLog {
    struct Traffic {
        int dispatches = 0;
        int read_backs = 0;
    };

    /// How many steps of a body's pieces ran where.
    struct Places {
        int on_gpu = 0;
        int on_cpu = 0;
    };

    std::string device;
    int steps = 0;           ///< in which it had work
    double waited_ms = 0.0;  ///< for the dispatches and read-backs
    Traffic total;
    Traffic most;  ///< in one step
    std::map<BodyId, Places> bodies;
};

}  // namespace choron
