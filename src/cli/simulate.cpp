#include "cli/simulate.h"

#include <fmt/core.h>

#include "cli/progress.h"

namespace choron::cli {

std::vector<double> simulate(Simulation& simulation, int steps, const std::string& source) {
    std::vector<double> step_ms;
    for (Progress progress("steps", steps); std::ssize(step_ms) < steps;) {
        progress.show(static_cast<int>(step_ms.size()));
        step_ms.push_back(simulation.step());
    }
    if (const int recoveries = simulation.world.state.recoveries; recoveries > 0) {
        fmt::print(stderr, "{}: warning: {} of {} steps diverged and were rolled back\n", source,
                   recoveries, steps);
    }
    return step_ms;
}

}  // namespace choron::cli
