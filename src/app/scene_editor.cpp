#include "app/scene_editor.h"

#include <algorithm>
#include <utility>

namespace choron {
namespace {

/// A frame waits this long for an edit, and then goes on without it.
constexpr std::chrono::milliseconds kEditWait{40};

/// Of the edit that takes cuts into the set-up.
constexpr const char* kCutEditLabel = "cut";

/// Drops "file:line: ". An edit that fails leaves no text to which the line could point.
std::string without_place(const std::string& message, const std::string& file) {
    if (!message.starts_with(file + ":")) return message;
    return message.substr(message.find(": ", file.size()) + 2);
}

BodyIds all_bodies(const State& state) {
    BodyIds ids(state.bodies.size());
    std::ranges::transform(state.bodies, ids.begin(), &Body::id);
    return ids;
}

}  // namespace

void SceneEditor::submit(std::string label, Change change) {
    queue_.push_back({std::move(label), [change = std::move(change)](
                                            Transaction& edit, const State&) { change(edit); }});
}

void SceneEditor::submit(std::string label, ChangeInWorld change, Effect effect) {
    queue_.push_back({std::move(label), std::move(change), true, effect});
}

void SceneEditor::update(bool is_held) {
    // What is cut before the first step is part of the set-up.
    if (live_.has_cuts_at_set_up() && !is_held && !work_.is_busy()) {
        start({kCutEditLabel,
               [](Transaction& edit, const State& world) {
                   restate(edit, all_bodies(world), world, kAnyDeformation);
               },
               true});
    }
    take(kEditWait);
    while (!work_.is_busy() && !queue_.empty()) {
        start(std::move(queue_.front()));
        queue_.pop_front();
        take(kEditWait);
    }
    if (!is_held && !is_busy()) held_label_.clear();
}

void SceneEditor::finish() {
    do update(false);
    while (is_busy());
}

void SceneEditor::cancel() {
    queue_.clear();
    work_.cancel();
}

void SceneEditor::start(Edit edit) {
    if (edit.effect == Effect::kKeepsMotion) {
        resumes_ = !live_.is_paused();
        live_.halt();
    }
    label_ = edit.label;
    base_ = live_.document().set_up();
    const std::shared_ptr<const State> world = edit.needs_world ? live_.settled_state() : nullptr;
    work_.start("", [base = base_, world, edit = std::move(edit)] {
        Transaction transaction(base);
        edit.change(transaction, world ? *world : base->scene.start);
        return LiveSession::Outcome{transaction.built(), transaction.restated, world,
                                    edit.effect == Effect::kKeepsMotion,
                                    edit.effect == Effect::kRestarts};
    });
}

void SceneEditor::take(std::chrono::milliseconds timeout) {
    std::optional<LiveSession::Outcome> outcome;
    try {
        outcome = work_.take(timeout);
    } catch (const std::exception& exception) {
        messages_.complain("Nothing was changed: " +
                           without_place(describe(exception), base_->text.file()));
        if (label_ == kCutEditLabel) live_.restart();
    }
    if (outcome && base_ == live_.document().set_up()) {
        const std::size_t depth = live_.document().depth();
        live_.commit(*outcome, held_label_ == label_);
        if (live_.document().depth() != depth) held_label_ = label_;
        BodyIds added = all_bodies(set_up().scene.start);
        std::erase_if(added, [&](BodyId id) { return id < base_->text.next_body_id(); });
        if (!added.empty()) selection_.select(std::move(added));
        if (!work_.warnings().empty()) messages_.announce(work_.warnings());
    }
    if (!work_.is_busy() && std::exchange(resumes_, false)) live_.set_paused(false);
}

}  // namespace choron
