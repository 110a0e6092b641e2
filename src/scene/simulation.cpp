#include "scene/simulation.h"

#include "base/timing.h"
#include "cutting/operation.h"

namespace choron {

void Simulation::obey(const Command& command) {
    try {
        execute(command, world.state);
    } catch (const TooManyPieces& refusal) {
        warn_of(refusal, world.state);
    }
}

double Simulation::step() {
    world.prepare();
    const Stopwatch stopwatch;
    for (const Event& event : scene_->events_from(world.state.step)) {
        if (event.step != world.state.step) break;
        obey(event.command);
    }
    world.add_command_time(stopwatch.ms());
    world.step();
    return stopwatch.ms();
}

}  // namespace choron
