#pragma once

#include <memory>
#include <optional>

#include "app/sessions/motion_editor.h"
#include "app/sessions/session.h"
#include "recording/footage.h"

namespace choron {

/// A recording on the timeline: where its playhead is, and how it has been edited.
class Replay final : public Session {
public:
    Replay(Recording recording, int step);

    const Recording& recording() const { return recording_; }

    void update(double seconds, const Display& display) override;
    const Status& status() const override { return status_; }
    const Tracers& tracers() const override { return tracers_; }
    Gesture gesture() const override { return gesture_; }
    std::optional<View> authored_view() const override { return view_; }

    /// The edited bodies as they were recorded, if that is to be shown.
    const Snapshot* original() const override {
        return original_ && editing_->shows_original ? &*original_ : nullptr;
    }

    /// From the end of the trimmed part, it plays again.
    void set_paused(bool paused) override;
    bool is_paused() const override { return !is_playing_; }
    void step_forward() override { seek(step() + 1); }
    void restart() override { seek(first_); }
    double speed() const override { return speed_; }
    void set_speed(double speed) override { speed_ = speed; }

    /// Of its handles.
    bool can_undo() const override { return editing_->can_undo(); }
    bool can_redo() const override { return editing_->can_redo(); }
    void undo() override { editing_->undo(); }
    void redo() override { editing_->redo(); }

    /// The trimmed part, with the keyframes and the edits.
    Recording exported() override;
    bool is_busy() const override { return is_playing_ || editing_->is_busy(); }

    double time() const { return time_; }
    int step() const { return footage_->step_at(time_); }

    /// Both pause, and stop at the recording's ends. `seek_time` goes to the nearest step.
    void seek(int step);
    void seek_time(double time) { seek(nearest_step(time)); }
    int nearest_step(double time) const;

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

    MotionEditor& editing() const { return *editing_; }

    bool has_unsaved_edits = false;

private:
    bool is_under_playhead(const Keyframe& key) const { return nearest_step(key.time) == step(); }

    Recording recording_;
    std::unique_ptr<Footage> footage_;
    std::unique_ptr<Footage> unedited_;
    std::unique_ptr<MotionEditor> editing_;
    double time_;
    bool is_playing_ = false;
    double speed_ = 1.0;
    int first_ = 0;
    int last_;

    std::optional<std::pair<double, Display>> shown_;
    Status status_;
    Tracers tracers_;
    std::optional<Snapshot> original_;
    View view_;
    Gesture gesture_;
};

}  // namespace choron
