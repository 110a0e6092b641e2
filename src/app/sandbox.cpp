#include "app/sandbox.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "scene/load.h"
#include "scene/scripted_gesture.h"

namespace choron {

Sandbox::Sandbox(Scene scene)
    : simulation(scene, [this](const Simulation& running) { recorder.record(running); }),
      viewpoint(scene.view_at(0.0), take_snapshot(scene.start)),
      display(scene.display),
      bookmarks(scene.bookmarks),
      scene_(std::move(scene)),
      floor_height_(scene_.start.settings.floor.value_or(0.0)),
      status_(simulation.status()) {
    announce(scene_.suggestion);
}

void Sandbox::update(double seconds, const Gesture& tools) {
    attempt([&] {
        if (auto loaded = loader.take()) finish_loading(std::move(*loaded));
    });
    if (!replay && loader.is_stale()) reload();
    const int recoveries = status_.state->recoveries;
    simulation.ask_for({display.inner_quantity(), wants_energies});
    status_ = simulation.status();
    if (status_.is_current) take_undone_bodies();
    if (status_.state->recoveries > recoveries && status_.step_ms > 0.0) {
        problem = fmt::format("Step {} diverged, and was rolled back.", status_.state->step - 1);
    }
    if (auto failure = simulation.take_failure()) problem = std::move(*failure);
    if (auto failure = recorder.take_failure()) problem = std::move(*failure);
    if (simulation.is_paused()) recorder.flush();

    if (replay) attempt([&] { replay->update(seconds, display); });
    viewpoint.advance(seconds);
    follow_view();
    news_seconds_ -= seconds;

    // The scene's keyframes are smoother than what a slow window has shown of them.
    const bool is_scripted = follows_view && !scene_.keyframes.empty();
    recorder.see(is_scripted ? std::nullopt : std::optional(viewpoint.view()), tools);
}

void Sandbox::follow_view() {
    if (const auto last = std::exchange(followed_view_, std::nullopt))
        follows_view = follows_view && *last == viewpoint.view();
    if (!follows_view || (!replay && scene_.keyframes.empty())) return;
    viewpoint.show(replay ? replay->view() : scene_.view_at(status_.state->time));
    followed_view_ = viewpoint.view();
}

Gesture Sandbox::shown_gesture() const {
    return replay ? replay->gesture() : scripted_gesture(scene_, *status_.state);
}

void Sandbox::edit(const Command& command) {
    if (const auto* removal = std::get_if<RemoveBody>(&command)) {
        if (const Body* body = scene_.start.find_body(removal->body)) removed_[body->id] = *body;
    }
    execute(command, scene_.start);
    scene_.start.history.clear();
    simulation.send(command);
}

// Undo and redo add and remove bodies in the running world, and the scene is to have the same.
void Sandbox::take_undone_bodies() {
    std::vector<Body>& bodies = scene_.start.bodies;
    const std::vector<Body>& running = status_.state->bodies;
    if (std::ranges::equal(bodies, running, {}, &Body::id, &Body::id)) return;
    for (Body& body : std::exchange(bodies, {})) removed_[body.id] = std::move(body);
    for (const Body& body : running) {
        auto kept = removed_.extract(body.id);
        bodies.push_back(kept ? kept.mapped() : body);
    }
}

std::vector<Pane> Sandbox::panes() const {
    return panes_of(display, *status().snapshot, viewpoint.frame(), viewpoint.camera());
}

bool Sandbox::is_paused() const {
    return replay ? !replay->is_playing() : simulation.is_paused();
}

void Sandbox::toggle_pause() {
    if (replay) return replay->set_playing(is_paused());
    simulation.set_paused(!is_paused());
}

void Sandbox::step_forward() {
    if (replay) return replay->seek(replay->step() + 1);
    simulation.step_once();
}

void Sandbox::step_back() {
    rewind();
    if (replay) replay->seek(replay->step() - 1);
}

void Sandbox::reset() {
    if (replay) return replay->seek(replay->first());
    simulation.restart(scene_);
}

void Sandbox::go_home() {
    if (!replay)
        viewpoint.glide_to(Viewpoint(scene_.view_at(0.0), take_snapshot(scene_.start)).view());
    follow();
}

void Sandbox::take_scenes_view() {
    viewpoint = Viewpoint(scene_.view_at(0.0), take_snapshot(scene_.start));
    follow();
}

void Sandbox::add_bookmark() {
    if (bookmarks.size() == Bookmark::kMost)
        return announce("There is no room for more bookmarks.");
    const std::string name =
        fmt::format("{} = {:.2f}", direction_name(viewpoint.view().normal(), 2), viewpoint.level());
    bookmarks.push_back({name, viewpoint.view()});
    announce("The View panel has this view now, as " + name);
}

void Sandbox::follow() {
    viewpoint.spin.setZero();
    follows_view = true;
    followed_view_.reset();
}

void Sandbox::load(const std::string& source) {
    if (is_loading()) return;
    leaving_replay([this, source] { loader.start({source, {.import = import}}); });
}

void Sandbox::reload() {
    if (std::optional<Loader::Request> request = loader.watched()) {
        request->options.import = import;
        request->is_reload = true;
        loader.start(std::move(*request));
    }
}

void Sandbox::finish_loading(Loader::Loaded loaded) {
    if (const auto* opened = std::get_if<OpenedRecording>(&loaded.content)) return watch(*opened);
    const bool is_reload = loaded.request.is_reload;
    if (is_reload && replay) return;  // it was rewound meanwhile
    auto& scene = std::get<Scene>(loaded.content);
    const bool keeps_view = is_reload && scene.view == scene_.view;
    if (!is_reload || scene.display != scene_.display) display = scene.display;
    if (!is_reload || !scene.bookmarks.empty()) bookmarks = scene.bookmarks;
    if (replay) simulation.set_paused(false);
    adopt(std::move(scene));
    if (!keeps_view) take_scenes_view();
    recorder.see(std::nullopt, {});
    reset();
    loader.watch(loaded.request);
    announce(is_reload ? "Reloaded " + std::filesystem::path(scene_.source).filename().string()
                       : scene_.suggestion);
    if (!loaded.warnings.empty()) announce(loaded.warnings);
}

void Sandbox::adopt(Scene scene) {
    scene_ = std::move(scene);
    floor_height_ = scene_.start.settings.floor.value_or(0.0);
    removed_.clear();
    replay.reset();
    problem.clear();
    selected = 0;
}

Recording Sandbox::recent() {
    recorder.flush().wait();
    return recorder.status().recent;
}

void Sandbox::rewind() {
    if (replay) return;
    simulation.halt();
    const Recording past = recent();
    attempt([&] { begin_replay(past, past.last_step()); });
}

void Sandbox::watch(const OpenedRecording& opened) {
    Replay& started = begin_replay(opened.recording, 0);
    viewpoint = Viewpoint(started.view(), *started.status().snapshot);
    display = Footage::of(opened.recording)->moment(0).scene->display;
    started.set_playing(true);
    problem = opened.warning;
}

Replay& Sandbox::begin_replay(Recording recording, int step) {
    Replay next(std::move(recording), step);
    simulation.set_paused(true);
    if (!replay) live_viewpoint_ = viewpoint;
    follow();
    return replay.emplace(std::move(next));
}

void Sandbox::add_keyframe() {
    if (!replay) return;
    replay->add_keyframe(viewpoint.view(), viewpoint.angles);
    follow();
}

void Sandbox::go_live() {
    if (!replay) return;
    leaving_replay([this] {
        replay.reset();
        viewpoint = live_viewpoint_.value_or(viewpoint);
        follow();
        simulation.set_paused(false);
    });
}

void Sandbox::resume_here() {
    if (!replay) return;
    replay->set_playing(false);
    const Recording& whole = replay->recording();
    const int step = replay->step();
    const auto resume = [this, whole, step] {
        attempt([&] { resume_from(Footage::of(whole)->moment(step), whole.trimmed(0, step - 1)); });
    };
    if (!whole.file.empty()) return leaving_replay(resume);
    if (step == whole.last_step() && whole.edits.is_empty()) return go_live();
    question = {fmt::format("Go on from here, and discard the {:.2f} s that came after{}?",
                            whole.duration() - replay->time(),
                            replay->has_unsaved_edits ? ", with your unsaved changes" : ""),
                "Resume", resume};
}

void Sandbox::resume_from(const Moment& moment, const Recording& past) {
    adopt(*moment.scene);
    loader.watch(std::nullopt);
    scene_.take_edits_from(moment.state);
    follows_view = false;
    simulation.halt();
    recorder.set_recent(past);
    simulation.resume(scene_, moment.unattended());
    simulation.halt();  // so that the recorder has a step again
    simulation.set_paused(false);
}

void Sandbox::leaving_replay(const std::function<void()>& action) {
    if (!replay || !replay->has_unsaved_edits) return action();
    question = {
        "The timeline has keyframes, trimming or handles that are not saved. To keep them, export "
        "a "
        "recording from the Film panel.",
        "Discard them", action};
}

void Sandbox::answer(bool agrees) {
    const std::optional<Question> asked = std::exchange(question, std::nullopt);
    if (asked && agrees) attempt(asked->action);
}

void Sandbox::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& exception) {
        problem = describe(exception);
    }
}

void Sandbox::announce(std::string words) {
    news_ = std::move(words);
    news_seconds_ = 4.0 + 0.06 * static_cast<double>(news_.size());
}

}  // namespace choron
