#pragma once

#include <optional>

#include "recording/recording.h"
#include "scene/live_simulation.h"
#include "snapshot/annotations.h"

namespace choron {

/// A run of steps that the window shows: the live world, or a replay.
class Session {
public:
    using Status = LiveSimulation::Status;

    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session() = default;

    /// Takes in the newest step, with what the display needs of it. Call it once a frame.
    virtual void update(double seconds, const Display& display) = 0;

    /// These are as of the last `update`.
    virtual const Status& status() const = 0;
    const State& state() const { return *status().state; }
    const Snapshot& snapshot() const { return *status().snapshot; }
    virtual const Annotations& annotations() const = 0;

    /// What the recorded tools show, or the scene's events.
    virtual Gesture gesture() const = 0;

    /// The recorded view or the keyframes', if there is one.
    virtual std::optional<View> authored_view() const = 0;

    /// The person's display, as the shot under the playhead changes it.
    virtual Display shown_as(Display display) const { return display; }

    /// Bodies to show as a grey ghost, or null.
    virtual const Snapshot* original() const { return nullptr; }

    virtual bool is_paused() const = 0;
    virtual void set_paused(bool paused) = 0;
    virtual void step_forward() = 0;
    virtual void restart() = 0;

    /// Simulated seconds in a real one.
    virtual double speed() const = 0;
    virtual void set_speed(double speed) = 0;

    virtual bool can_undo() const = 0;
    virtual bool can_redo() const = 0;
    virtual void undo() = 0;
    virtual void redo() = 0;

    /// What an export is made of.
    virtual Recording exported() = 0;

    /// Whether the picture may change with no input.
    virtual bool is_busy() const { return !is_paused(); }
};

}  // namespace choron
