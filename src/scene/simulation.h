#pragma once

#include <memory>
#include <utility>

#include "scene/scene.h"
#include "world/world.h"

namespace choron {

/// A scene that is running: its world, with its events carried out on time.
class Simulation {
public:
    explicit Simulation(const Scene& scene) : Simulation(scene, scene.start) {}

    /// Goes on from a later state of the scene.
    Simulation(const Scene& scene, State state)
        : world(std::move(state)), scene_(std::make_shared<Scene>(scene)) {}

    const std::shared_ptr<const Scene>& scene() const { return scene_; }

    /// Carries a command out now. A cut that would make too many pieces is only warned of.
    void obey(const Command& command);

    /// Takes one step, and returns its wall time in milliseconds. Factors that were already due
    /// are made first, and not timed.
    double step();

    World world;

private:
    std::shared_ptr<const Scene> scene_;
};

}  // namespace choron
