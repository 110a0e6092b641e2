#include "app/sandbox.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/error.h"
#include "scene/load.h"
#include "scene/scripted_gesture.h"

namespace choron {
namespace {

/// The height, from `place` up, at which a box round it is above all that it would fall on.
double clear_height(const Box& own, Vec4 place, const Snapshot& snapshot) {
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const Box other = Box::around(piece.positions);
        Box column{own.min + place, own.max + place};
        column.max.y() = std::max(column.max.y(), other.max.y());
        if (column.meets(other)) place.y() = other.max.y() + 0.2 - own.min.y();
    }
    return place.y();
}

}  // namespace

Sandbox::Sandbox(Scene scene)
    : simulation(scene, [this](const Simulation& running) { recorder.record(running); }),
      viewpoint(scene.view_at(0.0), scene.start.snapshot()),
      scene_(std::move(scene)),
      floor_height_(scene_.start.settings.floor.value_or(0.0)),
      status_(simulation.status()) {}

void Sandbox::update(double seconds, const Gesture& tools) {
    attempt([&] {
        if (auto loaded = loader.take()) finish_loading(std::move(*loaded));
    });
    if (!replay && loader.is_stale()) reload();
    const int recoveries = status_.state->recoveries;
    status_ = simulation.status();
    if (status_.state->recoveries > recoveries && status_.step_ms > 0.0) {
        problem = fmt::format("Step {} diverged, and was rolled back.", status_.state->step - 1);
    }
    if (auto failure = simulation.take_failure()) problem = std::move(*failure);
    if (auto failure = recorder.take_failure()) problem = std::move(*failure);
    if (simulation.is_paused()) recorder.flush();

    if (replay) attempt([&] { replay->update(seconds); });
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
    execute(command, scene_.start);
    simulation.send(command);
}

void Sandbox::add_body(std::string_view name, std::string_view shape) {
    const std::string text = fmt::format("[[body]]\nshape = {}\nmaterial.young = 2e5", shape);
    Body body = parse_scene(text, std::string(name)).start.bodies.front();
    selected = scene_.start.next_body_id;
    body.name = name;
    body.look = default_look(selected);

    // New ones come down in front, each at another spot, from above whatever is there.
    const Vec3 right = Lens(viewpoint.camera(), 1.0).right();
    const Vec3 nearer(-right.z(), 0.0, right.x());
    const Vec3 aside = 1.2 * nearer + 1.3 * std::sin(2.0 * (selected - 2)) * right;
    Vec4 place = viewpoint.frame() * in_slice(viewpoint.camera().target + aside);
    if (const auto floor = scene_.start.settings.floor) {
        place.y() = *floor + 0.5 - body.rest_box.min.y();
    }
    if (const auto& walls = scene_.start.settings.walls) {
        place =
            place.cwiseMin(walls->max - body.rest_box.max).cwiseMax(walls->min - body.rest_box.min);
    }
    place.y() = clear_height(body.rest_box, place, *status_.snapshot);
    for (Piece& piece : body.pieces) piece.x.colwise() += place;
    edit(AddBody{std::move(body)});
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

void Sandbox::reset_view() {
    if (!replay) viewpoint = Viewpoint(scene_.view_at(0.0), scene_.start.snapshot());
    follow();
}

void Sandbox::follow() {
    viewpoint.is_spinning = {};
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
    if (replay) simulation.set_paused(false);
    adopt(std::move(scene));
    if (!keeps_view) reset_view();
    recorder.see(std::nullopt, {});
    reset();
    loader.watch(loaded.request);
    if (is_reload) announce("Reloaded " + std::filesystem::path(scene_.source).filename().string());
    if (!loaded.warnings.empty()) announce(loaded.warnings);
}

void Sandbox::adopt(Scene scene) {
    scene_ = std::move(scene);
    floor_height_ = scene_.start.settings.floor.value_or(0.0);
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
    if (step == whole.last_step()) return go_live();
    question = {fmt::format("Go on from here, and discard the {:.2f} s that came after{}?",
                            whole.duration() - replay->time(),
                            replay->has_unsaved_edits ? ", with your keyframes and trimming" : ""),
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
        "The timeline has keyframes or trimming that are not saved. To keep them, export a "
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
    news_seconds_ = 6.0;
}

}  // namespace choron
