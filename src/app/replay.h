#pragma once

#include <memory>
#include <optional>

#include "app/edit_session.h"
#include "recording/footage.h"
#include "scene/live_simulation.h"

namespace choron {

/// A recording on the timeline: where its playhead is, and how it has been edited.
class Replay {
public:
    Replay(Recording recording, int step);

    const Recording& recording() const { return recording_; }

    /// Moves the playhead on if it is playing, and unpacks what is under it.
    void update(double seconds, const Display& display);

    /// As of the last `update`.
    const LiveSimulation::Status& status() const { return status_; }
    const View& view() const { return view_; }
    const Gesture& gesture() const { return gesture_; }

    double time() const { return time_; }
    int step() const { return footage_->step_at(time_); }

    /// Both pause, and stop at the recording's ends. `seek_time` goes to the nearest step.
    void seek(int step);
    void seek_time(double time) { seek(nearest_step(time)); }
    int nearest_step(double time) const;

    /// From the end of the trimmed part, it starts again.
    void set_playing(bool plays);
    bool is_playing() const { return is_playing_; }

    /// The part that plays and is exported. An end that is moved past the other takes it along.
    int first() const { return first_; }
    int last() const { return last_; }
    void set_first(int step);
    void set_last(int step);

    const Keyframes& keyframes() const { return footage_->keyframes; }
    void set_keyframes(Keyframes keyframes);

    /// Puts a keyframe at the playhead, in place of any that is there.
    void add_keyframe(const View& view, const Bivector& angles);
    bool is_at_keyframe() const;
    void remove_keyframe();

    EditSession& editing() const { return *editing_; }

    /// The edited bodies as they were recorded. It is null unless that is to be shown.
    const Snapshot* original() const {
        return original_ && editing_->shows_original ? &*original_ : nullptr;
    }

    /// The trimmed part, with the keyframes and the edits.
    Recording edited() const;

    double speed = 1.0;
    bool has_unsaved_edits = false;

private:
    bool is_under_playhead(const Keyframe& key) const { return nearest_step(key.time) == step(); }

    Recording recording_;
    std::unique_ptr<Footage> footage_;
    std::unique_ptr<Footage> unedited_;
    std::unique_ptr<EditSession> editing_;
    double time_;
    bool is_playing_ = false;
    int first_ = 0;
    int last_;

    std::optional<std::pair<double, std::optional<Quantity>>>
        shown_;  ///< a time, and what is inside
    LiveSimulation::Status status_;
    std::optional<Snapshot> original_;
    View view_;
    Gesture gesture_;
};

}  // namespace choron
