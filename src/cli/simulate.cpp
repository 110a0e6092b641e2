#include "cli/simulate.h"

#include <fmt/core.h>

#include "cli/progress.h"

namespace choron::cli {

std::vector<double> simulate(Simulation& simulation, int steps, const std::string& source,
                             Recorder* recorder) {
    const int earlier_recoveries = simulation.world.state.recoveries;
    std::vector<double> step_ms;
    for (Progress progress("steps", steps); std::ssize(step_ms) < steps;) {
        progress.show(static_cast<int>(step_ms.size()));
        step_ms.push_back(simulation.step());
        if (recorder == nullptr) continue;
        const Stopwatch stopwatch;
        recorder->add(RecordedStep::of(simulation));
        step_ms.back() += stopwatch.ms();
        if (const auto failure = recorder->take_failure()) throw Error(*failure);
    }
    if (const int recoveries = simulation.world.state.recoveries - earlier_recoveries;
        recoveries > 0) {
        fmt::print(stderr, "{}: warning: {} of {} steps diverged and were rolled back\n", source,
                   recoveries, steps);
    }
    return step_ms;
}

}  // namespace choron::cli
