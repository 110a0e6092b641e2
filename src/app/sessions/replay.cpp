#include "app/sessions/replay.h"

#include <algorithm>
#include <utility>

namespace choron {

Replay::Replay(Recording recording, int step)
    : recording_(std::move(recording)),
      source_(FrameSource::of(recording_)),
      unedited_(FrameSource::of(recording_)),
      montage_{0, recording_.last_step(), recording_.keyframes, source_->authored_film(),
               recording_.edits.plan},
      editing_(std::make_unique<MotionEditor>(recording_, montage_.plan)),
      time_(recording_.time_of(step)) {
    unedited_->set_edits({});
    show({});
}

void Replay::update(double seconds, const Display& display) {
    if (std::optional<Edits> edits = editing_->update(is_held)) {
        source_->set_edits(recording_.edits = std::move(*edits));
        shown_.reset();
    }
    if (!is_held && !editing_->is_busy()) settle();
    advance(is_playing_ ? speed_ * seconds : 0.0);
    show(display);
}

void Replay::advance(double seconds) {
    film_time_ = film_time();
    if (!film_time_) {
        time_ += seconds;
        if (is_playing_ && time_ >= recording_.time_of(last())) seek(last());
        return;
    }
    const double now = std::min(*film_time_ + seconds, film().duration());
    film_time_ = now;
    is_playing_ = is_playing_ && now < film().duration();
    const auto [shot, own_time] = film().at(now);
    time_ = std::clamp(film().shots[shot].simulated_at(own_time), 0.0, recording_.duration());
}

void Replay::show(const Display& display) {
    const std::optional<Film::Place> own = place();
    const Request wanted{keyframe_time(), display, montage_.keyframes,
                         own ? std::optional(film().shots[own->shot]) : std::nullopt};
    if (std::exchange(shown_, wanted) == wanted) return;

    source_->keyframes = montage_.keyframes;
    source_->adjust_display = [display](Display& recorded) { recorded = display; };
    const std::optional<double> time = film_time();
    Still still = time ? source_->still(film(), *time) : source_->still(time_);
    status_ = {std::make_shared<State>(source_->recorded(step()).state),
               std::make_shared<Snapshot>(std::move(still.snapshot))};
    view_ = still.view;
    annotations_ = std::move(still.annotations);
    gesture_ = std::move(still.gesture);

    original_.reset();
    if (recording_.edits.is_empty()) return;
    std::erase_if(original_.emplace(unedited_->still(time_).snapshot).pieces,
                  [&](const Snapshot::Piece& piece) {
                      return std::ranges::count(recording_.edits.pieces, piece.body,
                                                &PieceEdit::body) == 0;
                  });
}

Display Replay::shown_as(Display display) const {
    return shown_ && shown_->shot ? shown_->shot->shown_as(display) : display;
}

void Replay::settle() {
    if (montage_ == settled_) return;
    past_.push_back(std::exchange(settled_, montage_));
    future_.clear();
}

void Replay::step_history(std::vector<Montage>& from, std::vector<Montage>& to) {
    settle();
    if (from.empty()) return;
    to.push_back(std::exchange(settled_, from.back()));
    from.pop_back();
    montage_ = settled_;
}

void Replay::seek(int step) {
    is_playing_ = false;
    film_time_.reset();
    time_ = recording_.time_of(std::clamp(step, 0, recording_.last_step()));
}

void Replay::seek_film(double time) {
    is_playing_ = false;
    film_time_ = std::max(0.0, time);
    advance(0.0);
}

void Replay::step_by(int steps) {
    film_time_ ? seek_film(*film_time_ + steps * step_seconds()) : seek(step() + steps);
}

double Replay::step_seconds() const {
    return recording_.locate(step()).first.time_step;
}

int Replay::nearest_step(double time) const {
    const int step = source_->step_at(time);
    const int next = std::min(step + 1, recording_.last_step());
    return 2.0 * time > recording_.time_of(step) + recording_.time_of(next) ? next : step;
}

void Replay::set_paused(bool paused) {
    if (paused && !film_time_) seek(step());
    const bool is_over =
        film_time_ ? film_time_ >= film().duration() : step() < first() || step() >= last();
    if (!paused && is_over) restart();
    is_playing_ = !paused;
}

void Replay::set_first(int step) {
    montage_.first = step;
    montage_.last = std::max(last(), step);
}

void Replay::set_last(int step) {
    montage_.last = step;
    montage_.first = std::min(first(), step);
}

std::optional<Film::Place> Replay::place() const {
    const std::optional<double> time = film_time();
    return time ? std::optional(film().at(*time)) : std::nullopt;
}

double Replay::enter_film() {
    if (const std::optional<double> time = film_time()) return *time;
    if (film().shots.empty())
        film().shots = {
            Shot::at_speed(recording_.time_of(first()), recording_.time_of(last()), 1.0)};
    const double time = film().first_showing(time_).value_or(film().duration());
    seek_film(time);
    return time;
}

std::optional<Film> Replay::film_for_scene() {
    if (film().shots.empty()) return Film();
    const auto lead = [&](double time) {
        const int step = nearest_step(time);
        return unedited_->recorded(step).state.time - recording_.time_of(step);
    };
    const auto [from, to] = film().span();
    if (std::abs(lead(from) - lead(to)) > step_seconds() / 2.0) return std::nullopt;
    return film().shifted(std::max(lead(from), -from));
}

Keyframes& Replay::keyframes() {
    const std::optional<Film::Place> own = place();
    return own ? film().shots[own->shot].keyframes : montage_.keyframes;
}

double Replay::keyframe_time() const {
    return place().value_or(Film::Place{0, time_}).time;
}

std::pair<double, double> Replay::keyframe_span() const {
    if (const std::optional<Film::Place> own = place())
        return {0.0, film().shots[own->shot].duration};
    return {recording_.time_of(first()), recording_.time_of(last())};
}

void Replay::add_keyframe(const View& view, const Bivector& angles) {
    set_paused(true);
    insert_keyframe(keyframes(), keyframe_time(), view, angles, step_seconds() / 2.0);
}

bool Replay::is_at_keyframe() {
    return std::ranges::any_of(keyframes(),
                               [&](const Keyframe& key) { return is_under_playhead(key); });
}

void Replay::remove_keyframe() {
    std::erase_if(keyframes(), [&](const Keyframe& key) { return is_under_playhead(key); });
}

Recording Replay::exported() {
    Recording whole = recording_;
    whole.keyframes = montage_.keyframes;
    whole.film = film();
    if (film().shots.empty()) return whole.trimmed(first(), last());
    const auto [from, to] = film().span();
    return whole.trimmed(std::min(first(), source_->step_at(from)),
                         std::max(last(), std::min(source_->step_at(to - 1e-3 * step_seconds()) + 1,
                                                   whole.last_step())));
}

}  // namespace choron
