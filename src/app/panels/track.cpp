#include "app/panels/track.h"

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kKeptColour = IM_COL32(66, 88, 146, 255);
constexpr ImU32 kCutColour = IM_COL32(255, 122, 102, 255);
constexpr ImU32 kRestartColour = IM_COL32(90, 205, 170, 255);

void draw_contents(const TimeScale& scale, double length, const Recording& recording, double from,
                   double to) {
    scale.band(0.0, length, ImGui::GetColorU32(ImGuiCol_FrameBg));
    scale.band(from, to, kKeptColour);
    scale.ticks();
    for (const int step : recording.cut_steps())
        scale.bar(recording.time_of(step), 0.6F, 1.0F, ui::em(0.125F), kCutColour);
    for (const int step : recording.start_steps()) {
        if (step > 0) scale.bar(recording.time_of(step), 0.0F, 1.0F, ui::em(0.19F), kRestartColour);
    }
}

double time_of(const Handle& handle, const Replay& replay) {
    return replay.recording().time_of(std::min(handle.step, replay.recording().last_step()));
}

void draw_replay(const TimeScale& scale, Replay& replay) {
    const double from = replay.recording().time_of(replay.first());
    const double to = replay.recording().time_of(replay.last());
    draw_contents(scale, replay.recording().duration(), replay.recording(), from, to);
    for (const double end : {from, to}) scale.bar(end, 0.0F, 1.0F, ui::em(0.4F), ui::kBlue);
    scale.playhead(replay.time(), !replay.film_time());
    for (const Keyframe& key : replay.run_keyframes()) scale.diamond(key.time, 0.5F, ui::kGold);
    const MotionEditor& editing = replay.editing();
    for (std::size_t i = 0; const Handle& handle : editing.plan.handles)
        scale.knob(time_of(handle, replay), editing.selected == i++ ? ui::kGold : IM_COL32_WHITE);
}

}  // namespace

void Track::draw(Sessions& sessions, const Recording& recent) {
    ImGui::InvisibleButton("track", {std::max(1.0F, ui::share_of_line(1)), ui::em(1.6F)});
    ui::mark("track");
    const bool was_live = sessions.replay() == nullptr;
    if (ImGui::IsItemActivated()) sessions.rewind();
    if (sessions.replay() == nullptr) {
        const double length = std::max(1.0, recent.duration());
        draw_contents(TimeScale(length), length, recent, 0.0, recent.duration());
        ui::tip(
            "The last 30 seconds. Click or drag to rewind. Red marks are cuts, and green ones "
            "restarts.");
        return;
    }
    Replay& replay = *sessions.replay();
    const TimeScale scale(replay.recording().duration());
    if (ImGui::IsItemActivated()) held_ = Part::kPlayhead;
    if (ImGui::IsItemActivated() && !was_live) take_hold(replay, scale);
    if (ImGui::IsItemActive()) drag(replay, scale);
    draw_replay(scale, replay);
}

void Track::take_hold(Replay& replay, const TimeScale& scale) {
    const auto is_near = [&](double time) {
        return std::abs(time - scale.pointed_time()) < scale.pick_radius();
    };
    if (is_near(replay.recording().time_of(replay.first()))) held_ = Part::kFirst;
    if (is_near(replay.recording().time_of(replay.last()))) held_ = Part::kLast;

    // An end that has a keyframe on it is taken by its top.
    const Keyframes& keyframes = replay.run_keyframes();
    for (std::size_t i = 0; scale.pointed_depth() > 0.25F && i < keyframes.size(); ++i) {
        if (!is_near(keyframes[i].time)) continue;
        held_ = Part::kKeyframe;
        keyframe_ = i;
    }
    MotionEditor& editing = replay.editing();
    for (std::size_t i = 0; scale.pointed_depth() > 0.56F && i < editing.plan.handles.size(); ++i) {
        if (!is_near(time_of(editing.plan.handles[i], replay))) continue;
        held_ = Part::kHandle;
        editing.selected = i;
    }
}

void Track::drag(Replay& replay, const TimeScale& scale) const {
    const bool is_dragging = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    Keyframes& keyframes = replay.run_keyframes();
    replay.seek_time(scale.pointed_time());
    if (held_ == Part::kKeyframe && keyframe_ < keyframes.size() && is_dragging)
        return move_keyframe(keyframes, keyframe_, replay.time(), scale.pick_radius());
    for (const Keyframe& key : keyframes) {
        if (std::abs(key.time - scale.pointed_time()) < scale.pick_radius())
            replay.seek_time(key.time);
    }
    Handle* handle = held_ == Part::kHandle ? replay.editing().selected_handle() : nullptr;
    if (!is_dragging) {
        if (handle != nullptr) replay.seek(handle->step);
        return;
    }
    if (handle != nullptr) handle->step = replay.step();
    if (held_ == Part::kFirst) replay.set_first(replay.step());
    if (held_ == Part::kLast) replay.set_last(replay.step());
}

}  // namespace choron
