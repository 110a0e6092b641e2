#pragma once

#include <vector>

#include "physics/world.h"
#include "scene/scene.h"

namespace choron {

/// A scene that is running: its world, with its events carried out on time.
class Simulation {
public:
    explicit Simulation(const Scene& scene) : world(scene.start), events_(scene.events) {}

    /// Takes one step, and returns its wall time in milliseconds. Factors that were already due
    /// are made first, and not timed.
    double step();

    World world;

private:
    std::vector<Event> events_;
};

}  // namespace choron
