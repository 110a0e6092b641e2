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
        RecordedStep recorded = RecordedStep::of(simulation);
        std::unique_lock lock(seen_mutex_);
        scene_ = recorded.scene;
        recorded.view = recorded_view_ = view_;
        recorded.gesture = gesture_;
        lock.unlock();
        add(std::move(recorded));
    }

    /// From the window's thread: so many steps in which only the view moves.
    void repeat(const State& state, int steps) {
        if (steps == 0) return;
        std::unique_lock lock(seen_mutex_);
        RecordedStep recorded{scene_, state, false, view_, gesture_};
        const std::optional<View> from = std::exchange(recorded_view_, view_);
        const std::optional<View> to = view_;
        lock.unlock();
        for (int step = 1; step <= steps; ++step) {
            if (from && to) recorded.view = between(*from, *to, 1.0 * step / steps);
            add(recorded);
        }
    }

private:
    std::mutex seen_mutex_;
    std::shared_ptr<const Scene> scene_;
    std::optional<View> view_;
    std::optional<View> recorded_view_;
    Gesture gesture_;
};

}  // namespace choron
