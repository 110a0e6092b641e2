#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include "recording/recorder.h"

namespace choron {

/// Records the live world's steps, each with what the window last showed.
class LiveRecorder : public Recorder {
public:
    /// How far back the live world can be rewound.
    static constexpr double kRewindSeconds = 30.0;

    LiveRecorder() : Recorder(kRewindSeconds) {}

    /// From the window's thread. Without a view, the scene's own is meant.
    void see(std::optional<View> view, Gesture gesture) {
        const std::scoped_lock lock(seen_mutex_);
        view_ = std::move(view);
        gesture_ = std::move(gesture);
    }

    /// From the simulation's thread.
    void record(const Simulation& simulation) {
        Moment moment = Moment::of(simulation);
        std::unique_lock lock(seen_mutex_);
        moment.view = view_;
        moment.gesture = gesture_;
        lock.unlock();
        add(std::move(moment));
    }

private:
    std::mutex seen_mutex_;
    std::optional<View> view_;
    Gesture gesture_;
};

}  // namespace choron
