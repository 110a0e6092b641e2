#include "app/panels/time_scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.h"
#include "render/bearings.h"

namespace choron {

TimeScale::TimeScale(double seconds)
    : list_(*ImGui::GetWindowDrawList()),
      corner_(ImGui::GetItemRectMin()),
      size_(ImGui::GetItemRectSize()),
      seconds_(std::max(seconds, 1e-9)) {}

double TimeScale::pick_radius() const {
    return ui::em(0.4F) / size_.x * seconds_;
}

void TimeScale::band(double from, double to, ImU32 colour, float top, float bottom) const {
    list_.AddRectFilled(at(from, top), at(to, bottom), colour, ui::em(0.2F));
}

void TimeScale::bar(double time, float top, float bottom, float width, ImU32 colour) const {
    const float x = at(time, top).x;
    list_.AddRectFilled({x - width / 2, at(time, top).y}, {x + width / 2, at(time, bottom).y},
                        colour, width > ui::em(0.2F) ? width / 2 : 0.0F);
}

void TimeScale::diamond(double time, float down, ImU32 colour) const {
    if (time < 0.0 || time > seconds_ * (1.0 + 1e-9)) return;
    list_.AddCircleFilled(at(time, down), ui::em(0.5F), ImGui::GetColorU32(ImGuiCol_WindowBg), 4);
    list_.AddCircleFilled(at(time, down), ui::em(0.38F), colour, 4);
}

void TimeScale::knob(double time, ImU32 colour) const {
    list_.AddCircleFilled(at(time, 0.85F), ui::em(0.4F), ImGui::GetColorU32(ImGuiCol_WindowBg));
    list_.AddCircleFilled(at(time, 0.85F), ui::em(0.3F), colour);
}

void TimeScale::playhead(double time, bool is_active) const {
    bar(time, -0.1F, 1.1F, ui::em(0.125F), is_active ? IM_COL32_WHITE : ui::kGrey);
}

void TimeScale::label(double from, double to, const std::string& words, ImU32 colour) const {
    const ImVec2 start = at(from, 0.0F);
    const ImVec4 clip(start.x, start.y, at(to, 1.0F).x - ui::em(0.2F), at(to, 1.0F).y);
    list_.AddText(nullptr, ui::em(0.82F), {start.x + ui::em(0.25F), start.y}, colour, words.c_str(),
                  nullptr, 0.0F, &clip);
}

void TimeScale::ticks() const {
    constexpr ImU32 kColour = IM_COL32(230, 233, 240, 170);
    const double least = ui::em(4.5F) / size_.x * seconds_;
    const double gap = tick_spacing(5.0 * least);
    for (int i = 1; i * gap < seconds_ - least / 2.0; ++i) {
        bar(i * gap, 0.0F, 0.35F, 1.0F, kColour);
        label(i * gap, seconds_, fmt::format("{:g} s", i * gap), kColour);
    }
}

ImVec2 TimeScale::at(double time, float down) const {
    return {std::round(corner_.x + static_cast<float>(time / seconds_) * size_.x),
            std::round(corner_.y + down * size_.y)};
}

}  // namespace choron
