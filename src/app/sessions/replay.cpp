#include "app/sessions/replay.h"

#include <algorithm>
#include <utility>

namespace choron {

Replay::Replay(Recording recording, int step)
    : recording_(std::move(recording)),
      footage_(Footage::of(recording_)),
      unedited_(Footage::of(recording_)),
      editing_(std::make_unique<MotionEditor>(recording_)),
      time_(recording_.time_of(step)),
      last_(recording_.last_step()) {
    unedited_->set_edits({});
    update(0.0, {});
}

void Replay::update(double seconds, const Display& display) {
    if (std::optional<Edits> edits = editing_->update()) {
        footage_->set_edits(recording_.edits = std::move(*edits));
        has_unsaved_edits = true;
        shown_.reset();
    }
    if (is_playing_) time_ += speed_ * seconds;
    if (is_playing_ && time_ >= recording_.time_of(last_)) seek(last_);
    const std::pair wanted(time_, display);
    if (std::exchange(shown_, wanted) == wanted) return;

    footage_->adjust_display = [display](Display& own) { own = display; };
    Shot shot = footage_->shot(time_);
    status_ = {std::make_shared<State>(footage_->moment(step()).state),
               std::make_shared<Snapshot>(std::move(shot.snapshot))};
    view_ = shot.view;
    tracers_ = std::move(shot.tracers);
    gesture_ = std::move(shot.gesture);

    original_.reset();
    if (recording_.edits.is_empty()) return;
    std::erase_if(original_.emplace(unedited_->shot(time_).snapshot).pieces,
                  [&](const Snapshot::Piece& piece) {
                      return std::ranges::count(recording_.edits.pieces, piece.body,
                                                &PieceEdit::body) == 0;
                  });
}

void Replay::seek(int step) {
    is_playing_ = false;
    time_ = recording_.time_of(std::clamp(step, 0, recording_.last_step()));
}

int Replay::nearest_step(double time) const {
    const int step = footage_->step_at(time);
    const int next = std::min(step + 1, recording_.last_step());
    return 2.0 * time > recording_.time_of(step) + recording_.time_of(next) ? next : step;
}

void Replay::set_paused(bool paused) {
    if (paused) seek(step());
    if (!paused && (step() < first_ || step() >= last_)) seek(first_);
    is_playing_ = !paused;
}

void Replay::set_first(int step) {
    has_unsaved_edits |= std::exchange(first_, step) != step;
    last_ = std::max(last_, step);
}

void Replay::set_last(int step) {
    has_unsaved_edits |= std::exchange(last_, step) != step;
    first_ = std::min(first_, step);
}

void Replay::set_keyframes(Keyframes keyframes) {
    footage_->keyframes = std::move(keyframes);
    has_unsaved_edits = true;
    shown_.reset();
}

void Replay::add_keyframe(const View& view, const Bivector& angles) {
    seek(step());
    remove_keyframe();
    Keyframes keys = keyframes();
    const auto next = std::ranges::upper_bound(keys, time_, {}, &Keyframe::time);
    const auto neighbour = next == keys.begin() ? next : next - 1;
    const std::vector<Turn> turns =
        turns_of(angles, neighbour == keys.end() ? std::vector<Turn>() : neighbour->turns);
    keys.insert(next, Keyframe::of(time_, view, turns));
    set_keyframes(std::move(keys));
}

bool Replay::is_at_keyframe() const {
    return std::ranges::any_of(keyframes(),
                               [&](const Keyframe& key) { return is_under_playhead(key); });
}

void Replay::remove_keyframe() {
    Keyframes keys = keyframes();
    std::erase_if(keys, [&](const Keyframe& key) { return is_under_playhead(key); });
    set_keyframes(std::move(keys));
}

Recording Replay::exported() {
    Recording whole = recording_;
    whole.keyframes = keyframes();
    return whole.trimmed(first_, last_);
}

}  // namespace choron
