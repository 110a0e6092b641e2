#pragma once

#include <memory>
#include <optional>

#include "scene/simulation.h"
#include "snapshot/gesture.h"

namespace choron {

/// One step of a recording: the whole world, and what a person saw and did.
struct RecordedStep {
    static RecordedStep of(const Simulation& simulation) {
        return {simulation.scene(), simulation.world.state, simulation.world.can_be_resumed()};
    }

    /// The state to go on from. The person who was there is not now, so their tools let go.
    State unattended() const;

    std::shared_ptr<const Scene> scene;
    State state;

    /// Whether a run that goes on from here gives the same bits as the first one did.
    bool is_checkpoint = false;

    std::optional<View> view;  ///< if absent, the scene's own
    Gesture gesture;           ///< without what the scene's events show
};

}  // namespace choron
