#include "recording/store_scene.h"

#include <algorithm>
#include <cassert>
#include <limits>

namespace choron {

static void store(Archive& archive, Camera& camera) {
    archive(camera.eye, camera.target, camera.fov);
}

static void store(Archive& archive, View& view) {
    archive(view.rotation, view.pivot, view.offset, view.camera);
}

static void store(Archive& archive, Bookmark& bookmark) {
    archive(bookmark.name, bookmark.view);
}

static void store(Archive& archive, Display& display) {
    store_choice(archive, display.mode, kViewModeNames.size());
    store_choice(archive, display.projection, kProjectionNames.size());
    store_choice(archive, display.colour_by, kQuantityNames.size());
    store_choice(archive, display.stereo, kStereoNames.size());
    archive(display.slices, display.spacing, display.opening);
    if (archive.version() >= 6) {
        archive(display.contacts, display.overlays.bits);
        store_choice(archive, display.backdrop, kBackdropNames.size());
    }
    archive.require(display.slices >= 1 && display.slices <= Display::kMostSlices);
}

static void store(Archive& archive, Turn& turn) {
    store_choice(archive, turn.plane, kPlaneNames.size());
    archive(turn.angle);
}

static void store(Archive& archive, Keyframe& key) {
    archive(key.time, key.turns, key.pivot, key.offset, key.camera);
}

void store(Archive& archive, Keyframes& keyframes) {
    store<Keyframe>(archive, keyframes);
    double last = -std::numeric_limits<double>::infinity();
    for (const Keyframe& key : keyframes) archive.require(std::exchange(last, key.time) < key.time);
}

static void store(Archive& archive, Caption& caption) {
    archive(caption.text, caption.body, caption.start, caption.end);
}

static void store(Archive& archive, Shot& shot) {
    std::size_t mode = shot.mode ? static_cast<std::size_t>(*shot.mode) : kViewModeNames.size();
    store_choice(archive, mode, kViewModeNames.size() + 1);
    if (archive.is_reading() && mode < kViewModeNames.size())
        shot.mode = static_cast<ViewMode>(mode);
    archive(shot.from, shot.to, shot.duration, shot.ramp, shot.keyframes, shot.overlays.bits,
            shot.captions);
    archive.require(shot.from <= shot.to && shot.duration > 0.0 && shot.ramp >= 0.0 &&
                    std::isfinite(shot.to - shot.from + shot.duration));
}

void store(Archive& archive, Film& film) {
    archive(film.shots);
}

static void store(Archive& archive, Ball& ball) {
    archive(ball.centre, ball.radius);
}

static void store(Archive& archive, Hyperplane& plane) {
    archive(plane.normal, plane.offset);
}

static void store(Archive& archive, Drag& drag) {
    archive(drag.from, drag.to, drag.steps);
}

static void store(Archive& archive, Cut& cut) {
    Blade& blade = cut.blade;
    archive(blade.plane, blade.start, blade.end, blade.seen_in, blade.limits, blade.radius,
            blade.from, blade.to, cut.part, cut.stroke);
    if (archive.version() >= 6) archive(blade.only_at);
}

static void store(Archive& archive, Erase& erase) {
    archive(erase.ball, erase.stroke);
}

static void store(Archive& archive, PinDown& pin) {
    archive(pin.ball);
}

static void store(Archive& archive, Unpin& unpin) {
    archive(unpin.ball);
}

static void store(Archive& /*archive*/, Undo& /*undo*/) {}

static void store(Archive& /*archive*/, Redo& /*redo*/) {}

/// A tool is known by its place in the list.
template <class... Tools>
static void store_one_of(Archive& archive, Command& command) {
    const std::array<bool, sizeof...(Tools)> is_it{std::holds_alternative<Tools>(command)...};
    auto place = static_cast<std::size_t>(std::ranges::find(is_it, true) - is_it.begin());
    store_choice(archive, place, is_it.size());
    assert(place < is_it.size());
    std::size_t next = 0;
    const auto store_if_it_is = [&]<class Tool>() {
        if (next++ != place) return;
        archive(archive.is_reading() ? command.emplace<Tool>() : std::get<Tool>(command));
    };
    (store_if_it_is.template operator()<Tools>(), ...);
}

/// These are the commands that scene files can give.
static void store(Archive& archive, Event& event) {
    archive(event.step);
    store_one_of<Drag, Cut, Scalpel, Erase, PinDown, Unpin, Undo, Indenter, Redo>(archive,
                                                                                  event.command);
}

static void store(Archive& archive, Scene& scene) {
    archive(scene.source, scene.description, scene.start, scene.view, scene.keyframes, scene.events,
            scene.suggestion, scene.display, scene.bookmarks);
    if (archive.version() >= 6) archive(scene.film);
    if (archive.is_reading()) scene.sort_events();
    archive.require(has_motion(scene.start.bodies));
}

void store(Archive& archive, RecordedStep& step) {
    Gesture& gesture = step.gesture;
    archive(step.scene, step.state, step.view, gesture.strokes, gesture.balls, gesture.cursors);
}

}  // namespace choron
