#include "app/panels/track.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kKeptColour = IM_COL32(66, 88, 146, 255);
constexpr ImU32 kCutColour = IM_COL32(255, 122, 102, 255);
constexpr ImU32 kTickColour = IM_COL32(230, 233, 240, 170);

/// Draws in the last widget's rectangle, by time across and by a fraction of its height down.
class Ruler {
public:
    explicit Ruler(double seconds)
        : list_(*ImGui::GetWindowDrawList()),
          corner_(ImGui::GetItemRectMin()),
          size_(ImGui::GetItemRectSize()),
          seconds_(std::max(seconds, 1e-9)) {}

    double time_at(float x) const { return (x - corner_.x) / size_.x * seconds_; }
    double seconds_in(float width) const { return width / size_.x * seconds_; }

    void band(double from, double to, ImU32 colour) const {
        list_.AddRectFilled(at(from, 0.0F), at(to, 1.0F), colour, ui::em(0.2F));
    }

    void bar(double time, float top, float bottom, float width, ImU32 colour) const {
        const float x = at(time, top).x;
        list_.AddRectFilled({x - width / 2, at(time, top).y}, {x + width / 2, at(time, bottom).y},
                            colour, width > ui::em(0.2F) ? width / 2 : 0.0F);
    }

    void diamond(double time, ImU32 colour) const {
        if (time < 0.0 || time > seconds_ * (1.0 + 1e-9)) return;
        list_.AddCircleFilled(at(time, 0.5F), ui::em(0.5F), ImGui::GetColorU32(ImGuiCol_WindowBg),
                              4);
        list_.AddCircleFilled(at(time, 0.5F), ui::em(0.38F), colour, 4);
    }

    void knob(double time, ImU32 colour) const {
        list_.AddCircleFilled(at(time, 0.85F), ui::em(0.4F), ImGui::GetColorU32(ImGuiCol_WindowBg));
        list_.AddCircleFilled(at(time, 0.85F), ui::em(0.3F), colour);
    }

    /// At 1, 2 or 5 times a power of ten, as close as their labels allow.
    void ticks() const {
        const double least = seconds_in(ui::em(4.5F));
        double gap = std::pow(10.0, std::floor(std::log10(least)));
        for (const double factor : {2.0, 2.5, 2.0}) gap *= gap < least ? factor : 1.0;
        for (int i = 1; i * gap < seconds_ - least / 2.0; ++i) {
            bar(i * gap, 0.0F, 0.35F, 1.0F, kTickColour);
            const ImVec2 place = at(i * gap, 0.0F);
            list_.AddText(nullptr, ui::em(0.82F), {place.x + ui::em(0.25F), place.y}, kTickColour,
                          fmt::format("{:g} s", i * gap).c_str());
        }
    }

private:
    ImVec2 at(double time, float down) const {
        return {std::round(corner_.x + static_cast<float>(time / seconds_) * size_.x),
                std::round(corner_.y + down * size_.y)};
    }

    ImDrawList& list_;
    ImVec2 corner_;
    ImVec2 size_;
    double seconds_;
};

void draw_contents(const Ruler& ruler, const Recording& recording, double from, double to) {
    ruler.band(0.0, ruler.time_at(ImGui::GetItemRectMax().x), ImGui::GetColorU32(ImGuiCol_FrameBg));
    ruler.band(from, to, kKeptColour);
    ruler.ticks();
    for (const int step : recording.cut_steps())
        ruler.bar(recording.time_of(step), 0.6F, 1.0F, ui::em(0.125F), kCutColour);
}

double time_of(const Handle& handle, const Replay& replay) {
    return replay.recording().time_of(std::min(handle.step, replay.recording().last_step()));
}

void draw_replay(const Ruler& ruler, const Replay& replay) {
    const double from = replay.recording().time_of(replay.first());
    const double to = replay.recording().time_of(replay.last());
    draw_contents(ruler, replay.recording(), from, to);
    for (const double end : {from, to}) ruler.bar(end, 0.0F, 1.0F, ui::em(0.4F), ui::kBlue);
    ruler.bar(replay.time(), -0.15F, 1.15F, ui::em(0.125F), IM_COL32_WHITE);
    for (const Keyframe& key : replay.keyframes()) ruler.diamond(key.time, ui::kGold);
    const MotionEditor& editing = replay.editing();
    for (std::size_t i = 0; const Handle& handle : editing.plan.handles)
        ruler.knob(time_of(handle, replay), editing.selected == i++ ? ui::kGold : IM_COL32_WHITE);
}

}  // namespace

void Track::draw(Sessions& sessions, const Recording& recent) {
    ImGui::InvisibleButton("track", {std::max(1.0F, ui::share_of_line(1)), ui::em(1.6F)});
    ui::mark("track");
    const bool was_live = sessions.replay() == nullptr;
    if (ImGui::IsItemActivated()) sessions.rewind();
    if (sessions.replay() == nullptr) {
        draw_contents(Ruler(std::max(1.0, recent.duration())), recent, 0.0, recent.duration());
        ui::tip("The last 30 seconds. Click or drag to rewind. Red marks are cuts.");
        return;
    }
    Replay& replay = *sessions.replay();
    const Ruler ruler(replay.recording().duration());
    const double time = ruler.time_at(ImGui::GetIO().MousePos.x);
    const double reach = ruler.seconds_in(ui::em(0.4F));
    if (ImGui::IsItemActivated()) take_hold(replay, time, was_live ? 0.0 : reach);
    if (ImGui::IsItemActive()) drag(replay, time, reach);
    draw_replay(ruler, replay);
}

void Track::take_hold(const Replay& replay, double time, double reach) {
    const auto is_near = [&](int step) {
        return std::abs(replay.recording().time_of(step) - time) < reach;
    };
    held_ = Held::kPlayhead;
    if (is_near(replay.first())) held_ = Held::kFirst;
    if (is_near(replay.last())) held_ = Held::kLast;

    const bool is_low = ImGui::GetMousePos().y > ImGui::GetItemRectMax().y - ui::em(0.7F);
    MotionEditor& editing = replay.editing();
    for (std::size_t i = 0; is_low && i < editing.plan.handles.size(); ++i) {
        if (std::abs(time_of(editing.plan.handles[i], replay) - time) >= reach) continue;
        held_ = Held::kHandle;
        editing.selected = i;
    }
}

void Track::drag(Replay& replay, double time, double reach) const {
    for (const Keyframe& key : replay.keyframes()) {
        if (std::abs(key.time - time) < reach) time = key.time;
    }
    replay.seek_time(time);
    Handle* handle = held_ == Held::kHandle ? replay.editing().selected_handle() : nullptr;
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        if (handle != nullptr) replay.seek(handle->step);
        return;
    }
    if (handle != nullptr) handle->step = replay.step();
    if (held_ == Held::kFirst) replay.set_first(replay.step());
    if (held_ == Held::kLast) replay.set_last(replay.step());
}

}  // namespace choron
