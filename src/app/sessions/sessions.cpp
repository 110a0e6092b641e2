#include "app/sessions/sessions.h"

#include <fmt/core.h>

#include <utility>

namespace choron {

Sessions::Sessions(Document document, Viewer& viewer, Messages& messages)
    : viewer_(viewer), messages_(messages), live_(std::move(document)) {
    begin_document();
}

void Sessions::begin_document() {
    const Scene& scene = live_.scene();
    const bool waits = scene.start.bodies.empty() || (scene.lesson && scene.lesson->starts_paused);
    live_.set_paused(waits);
    if (waits) live_.restart();
    messages_.announce(scene.lesson ? "" : scene.suggestion);
}

void Sessions::update(double seconds, const Gesture& tools) {
    messages_.attempt([&] { live_.update(seconds, viewer_.display); });
    if (replay_) messages_.attempt([&] { replay_->update(seconds, viewer_.display); });
    viewer_.update(seconds, current().authored_view());

    // The scene's keyframes are smoother than what a slow window has shown of them.
    const bool is_scripted = viewer_.is_following() && live_.authored_view();
    live_.recorder().see(is_scripted ? std::nullopt : std::optional(viewer_.viewpoint.view()),
                         tools);
    if (!replay_) live_.record_pause(seconds, viewer_.viewpoint.view());
}

void Sessions::open(Document document, bool keeps_view) {
    const Scene& old = live_.scene();
    const Scene& scene = document.scene();
    if (!keeps_view || scene.display != old.display) viewer_.display = scene.display;
    if (!keeps_view || scene.view != old.view) {
        viewer_.viewpoint = Viewer::home_of(scene);
        viewer_.follow();
    }
    replay_.reset();
    messages_.dismiss();
    live_.open(std::move(document));
    if (!keeps_view) begin_document();
}

void Sessions::go_home() {
    if (!replay_) viewer_.viewpoint.glide_to(Viewer::home_of(live_.scene()).view());
    viewer_.follow();
}

void Sessions::rewind() {
    if (replay_) return;
    live_.halt();
    const Recording past = live_.exported();
    messages_.attempt([&] { begin_replay(past, past.last_step()); });
}

void Sessions::watch(const OpenedRecording& opened) {
    begin_replay(opened.recording, 0);
    viewer_.viewpoint = Viewpoint(replay_->authored_view().value_or(View()), replay_->snapshot());
    viewer_.display = FrameSource::of(opened.recording)->recorded(0).scene->display;
    if (!replay_->film().shots.empty()) replay_->seek_film(0.0);
    replay_->set_paused(false);
    messages_.complain(opened.warning);
}

void Sessions::step_back() {
    rewind();
    if (replay_) replay_->step_by(-1);
}

void Sessions::begin_replay(Recording recording, int step) {
    auto next = std::make_unique<Replay>(std::move(recording), step);
    live_.set_paused(true);
    if (!replay_) live_viewpoint_ = viewer_.viewpoint;
    viewer_.follow();
    replay_ = std::move(next);
}

void Sessions::go_live() {
    if (!replay_) return;
    leaving_replay([this] {
        replay_.reset();
        viewer_.viewpoint = live_viewpoint_.value_or(viewer_.viewpoint);
        viewer_.follow();
        live_.set_paused(live_.is_at_set_up());
    });
}

void Sessions::resume_here() {
    if (!replay_) return;
    replay_->set_paused(true);
    const Recording& whole = replay_->recording();
    const int step = replay_->step();
    const auto resume = [this, whole, step] {
        const RecordedStep recorded = FrameSource::of(whole)->recorded(step);
        if (!whole.file.empty()) live_.open(Document::of(*recorded.scene));
        replay_.reset();
        viewer_.look_round();
        live_.resume(recorded, whole.trimmed(0, step - 1));
    };
    if (!whole.file.empty()) return messages_.attempt(resume);
    if (step == whole.last_step() && whole.edits.is_empty()) return go_live();
    messages_.ask({fmt::format("Go on from here, and discard the {:.2f} s that came after{}?",
                               whole.duration() - replay_->time(),
                               replay_->has_unsaved_edits() ? ", with your unsaved changes" : ""),
                   {{"Resume", resume}}});
}

void Sessions::leaving_replay(const std::function<void()>& action) {
    if (!replay_ || !replay_->has_unsaved_edits()) return action();
    messages_.ask({"The timeline has shots, keyframes, trimming or handles that are not saved.",
                   {{"Save a recording", [this, action] { save_replay(action); }},
                    {"Discard them", action}}});
}

}  // namespace choron
