#include "app/sessions/live_session.h"

#include <fmt/core.h>

#include <utility>

#include "document/amendment.h"
#include "scene/scripted_gesture.h"

namespace choron {
namespace {

std::shared_ptr<const std::vector<Body>> newest(const std::vector<State::Checkpoint>& checkpoints) {
    return checkpoints.empty() ? nullptr : checkpoints.back().bodies;
}

}  // namespace

LiveSession::LiveSession(Document document)
    : document_(std::move(document)),
      simulation_(scene(), [this](const Simulation& running) { recorder_.record(running); }),
      status_(simulation_.status()) {}

void LiveSession::open(Document document) {
    const bool was_paused = is_paused();
    halt();
    document_ = std::move(document);
    ++opened_;
    recorder_.see(std::nullopt, {});
    recorder_.set_recent({});
    simulation_.restart(scene());
    begin_run();
    halt();
    set_paused(was_paused);
}

void LiveSession::restart() {
    simulation_.restart(scene());
    begin_run();
}

void LiveSession::begin_run() {
    is_at_set_up_ = is_paused();
    has_sent_cuts_ = false;
    marks_.clear();
}

void LiveSession::commit(const Outcome& outcome, bool merges) {
    const std::shared_ptr<const SetUp> before = document_.set_up();
    const bool has_changed = document_.commit(outcome.set_up, merges);
    if (outcome.restarts || is_at_set_up_) {
        if (outcome.restarts) simulation_.set_paused(true);
        simulation_.set_up(scene());
        return begin_run();
    }
    const std::shared_ptr<const State> world =
        outcome.world ? outcome.world : (merges ? status_.state : settled_state());
    if (has_changed && !merges) marks_[document_.depth()] = {world, newest(world->history)};

    BodyIds replaced = rearranged_bodies(*before, *document_.set_up());
    replaced.insert(replaced.end(), outcome.restated.begin(), outcome.restated.end());
    const State& start = scene().start;
    for (Command& command :
         amendments(before->scene.start, start, replaced,
                    outcome.keeps_motion ? with_motion_of(*world, start) : start, true))
        simulation_.send(std::move(command));
}

void LiveSession::send(Command command) {
    has_sent_cuts_ |=
        std::holds_alternative<Cut>(command) || std::holds_alternative<Erase>(command);
    simulation_.send(std::move(command));
}

std::shared_ptr<const State> LiveSession::settled_state() {
    status_ = simulation_.settled_status();
    return status_.state;
}

void LiveSession::halt() {
    simulation_.halt();
    status_ = simulation_.status();
}

void LiveSession::resume(const RecordedStep& recorded, const Recording& past) {
    halt();
    recorder_.set_recent(past);
    const State state = recorded.unattended();
    simulation_.resume(scene(), state);
    for (Command& command : amendments(state, scene().start, {}, scene().start, true))
        simulation_.send(std::move(command));
    halt();  // so that the recorder has a step again
    marks_.clear();
    set_paused(false);
}

void LiveSession::update(double /*seconds*/, const Display& display) {
    const int recoveries = status_.state->recoveries;
    simulation_.ask_for({display.inner_quantity(), wants_energies_});
    status_ = simulation_.status();
    if (display.overlays.has(Overlay::kTrails)) trails_.follow(state());
    annotations_ = trails_.annotations(state(), display.overlays);

    if (const auto failure = simulation_.take_failure()) throw Error(*failure);
    if (const auto failure = recorder_.take_failure()) throw Error(*failure);
    if (state().recoveries > recoveries && status_.step_ms > 0.0)
        throw Error(fmt::format("Step {} diverged, and was rolled back.", state().step - 1));
}

void LiveSession::record_pause(double seconds, const View& view) {
    constexpr double kHesitation = 0.3;  // a hand stops this long within one movement
    seconds_still_ = std::exchange(last_view_, view) == view ? seconds_still_ + seconds : 0.0;
    if (!is_paused()) return;
    if (seconds_still_ > kHesitation || !recorder_.status().seconds_in_file) {
        recorder_.flush();
        return;
    }
    const double time_step = state().settings.time_step;
    seconds_unrecorded_ += std::min(seconds, kHesitation);
    const int steps = static_cast<int>(seconds_unrecorded_ / time_step);
    seconds_unrecorded_ -= steps * time_step;
    recorder_.repeat(state(), steps);
}

Gesture LiveSession::gesture() const {
    return scripted_gesture(scene(), state());
}

std::optional<View> LiveSession::authored_view() const {
    return scene().keyframes.empty() ? std::nullopt : std::optional(scene().view_at(state().time));
}

void LiveSession::set_paused(bool paused) {
    is_at_set_up_ = is_at_set_up_ && paused;
    simulation_.set_paused(paused);
}

void LiveSession::step_forward() {
    is_at_set_up_ = false;
    simulation_.step_once();
}

bool LiveSession::can_undo() const {
    return document_.depth() > 0 || !state().history.empty();
}

bool LiveSession::can_redo() const {
    return document_.can_redo() || !state().future.empty();
}

void LiveSession::undo() {
    const std::shared_ptr<const State> world = settled_state();
    Mark& mark = marks_[document_.depth()];
    if (!world->history.empty() &&
        (document_.depth() == 0 || newest(world->history) != mark.last_cut))
        return simulation_.send(Undo{});
    if (document_.depth() == 0) return;
    mark.next_cut = newest(world->future);
    step_history(&Document::undo, mark);
}

void LiveSession::redo() {
    const std::shared_ptr<const State> world = settled_state();
    Mark& mark = marks_[document_.depth() + 1];
    if (!world->future.empty() && (!document_.can_redo() || newest(world->future) != mark.next_cut))
        return simulation_.send(Redo{});
    if (!document_.can_redo()) return;
    mark.last_cut = newest(world->history);
    step_history(&Document::redo, mark);
}

// A body that the edit displaced comes back as it was then, cuts and all.
void LiveSession::step_history(void (Document::*step)(), Mark& mark) {
    const std::shared_ptr<const SetUp> before = document_.set_up();
    (document_.*step)();
    if (is_at_set_up_) return simulation_.set_up(scene());
    const std::shared_ptr<const State> source = std::exchange(mark.world, status_.state);
    for (Command& command : amendments(before->scene.start, scene().start,
                                       rearranged_bodies(*before, *document_.set_up()),
                                       source ? *source : scene().start, false))
        simulation_.send(std::move(command));
}

Recording LiveSession::exported() {
    if (is_at_set_up_) {
        simulation_.restart(scene());  // which the recorder sees
        halt();
    }
    recorder_.flush().wait();
    return recorder_.status().recent;
}

}  // namespace choron
