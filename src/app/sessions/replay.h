#pragma once

#include <memory>
#include <optional>

#include "app/sessions/montage.h"
#include "app/sessions/motion_editor.h"
#include "app/sessions/session.h"
#include "recording/frame_source.h"

namespace choron {

/// A recording on the timeline: where its playhead is, and how it has been edited.
///
/// The playhead is either in the recording, or in the film that has been cut from that.
class Replay final : public Session {
public:
    Replay(Recording recording, int step);

    const Recording& recording() const { return recording_; }

    void update(double seconds, const Display& display) override;
    const Status& status() const override { return status_; }
    const Annotations& annotations() const override { return annotations_; }
    Gesture gesture() const override { return gesture_; }
    std::optional<View> authored_view() const override { return view_; }
    Display shown_as(Display display) const override;

    /// The edited bodies as they were recorded, if that is to be shown.
    const Snapshot* original() const override {
        return original_ && editing_->shows_original ? &*original_ : nullptr;
    }

    /// From the end of the film or of the trimmed part, it plays again.
    void set_paused(bool paused) override;
    bool is_paused() const override { return !is_playing_; }
    void step_forward() override { step_by(1); }
    void restart() override { film_time_ ? seek_film(0.0) : seek(first()); }
    double speed() const override { return speed_; }
    void set_speed(double speed) override { speed_ = speed; }

    /// All that changed while `is_held` goes back together.
    bool can_undo() const override { return !past_.empty(); }
    bool can_redo() const override { return !future_.empty(); }
    void undo() override { step_history(past_, future_); }
    void redo() override { step_history(future_, past_); }

    /// The trimmed part and all that the shots show, with the keyframes and the edits.
    Recording exported() override;
    bool is_busy() const override { return is_playing_ || editing_->is_busy(); }

    double time() const { return time_; }
    int step() const { return source_->step_at(time_); }
    int nearest_step(double time) const;

    /// All pause, and stop at the ends. `seek_time` goes to the nearest step.
    void seek(int step);
    void seek_time(double time) { seek(nearest_step(time)); }
    void seek_film(double time);
    void step_by(int steps);

    /// The part that plays and is exported. An end that is moved past the other takes it along.
    int first() const { return montage_.first; }
    int last() const { return montage_.last; }
    void set_first(int step);
    void set_last(int step);

    Film& film() { return montage_.film; }
    const Film& film() const { return montage_.film; }

    /// Both are empty unless the playhead is in the film.
    std::optional<double> film_time() const {
        return film().shots.empty() ? std::nullopt : film_time_;
    }
    std::optional<Film::Place> place() const;

    /// Goes to where the film first shows this moment, or else to its end, and returns that second.
    /// If there are no shots, the trimmed part becomes one.
    double enter_film();

    /// The film by the world's own clock. Empty if the world starts again in it.
    std::optional<Film> film_for_scene();

    /// Those of the shot under the playhead, or else the recording's; and the playhead's time and
    /// their span, by their clock.
    Keyframes& keyframes();
    double keyframe_time() const;
    std::pair<double, double> keyframe_span() const;
    Keyframes& run_keyframes() { return montage_.keyframes; }

    /// Puts a keyframe at the playhead, in place of any that is there.
    void add_keyframe(const View& view, const Bivector& angles);
    bool is_at_keyframe();
    void remove_keyframe();

    MotionEditor& editing() const { return *editing_; }

    bool has_unsaved_edits() const { return montage_ != saved_; }
    void mark_saved() { saved_ = montage_; }
    void mark_film_saved() { saved_.film = film(); }

    bool is_held = false;  ///< a drag is changing the montage

private:
    /// What a picture was made from.
    struct Request {
        bool operator==(const Request&) const = default;

        double time;
        Display display;
        Keyframes keyframes;
        std::optional<Shot> shot;
    };

    double step_seconds() const;
    bool is_under_playhead(const Keyframe& key) const {
        return std::abs(key.time - keyframe_time()) < step_seconds() / 2.0;
    }
    void advance(double seconds);
    void show(const Display& display);
    void settle();
    void step_history(std::vector<Montage>& from, std::vector<Montage>& to);

    Recording recording_;
    std::unique_ptr<FrameSource> source_;
    std::unique_ptr<FrameSource> unedited_;
    Montage montage_;
    std::unique_ptr<MotionEditor> editing_;
    Montage settled_ = montage_;
    Montage saved_ = montage_;
    std::vector<Montage> past_;
    std::vector<Montage> future_;

    double time_;
    std::optional<double> film_time_;
    bool is_playing_ = false;
    double speed_ = 1.0;

    std::optional<Request> shown_;
    Status status_;
    Annotations annotations_;
    std::optional<Snapshot> original_;
    View view_;
    Gesture gesture_;
};

}  // namespace choron
