#include "scene/simulation.h"

#include "base/timing.h"

namespace choron {

double Simulation::step() {
    world.prepare();
    const Stopwatch stopwatch;
    for (const Event& event : scene_->events_from(world.state.step)) {
        if (event.step != world.state.step) break;
        execute(event.command, world.state);
    }
    world.add_command_time(stopwatch.ms());
    world.step();
    return stopwatch.ms();
}

}  // namespace choron
