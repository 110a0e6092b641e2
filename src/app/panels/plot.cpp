#include "app/panels/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "app/panels/widgets.h"
#include "render/bearings.h"

namespace choron::ui {
namespace {

std::string tick_label(double value) {
    if (std::abs(value) >= 1e6) return fmt::format("{:.3g}M", value / 1e6);
    if (std::abs(value) >= 1e3) return fmt::format("{:.3g}k", value / 1e3);
    return fmt::format("{:.3g}", value);
}

}  // namespace

Plot::Plot(const Eigen::AlignedBox2d& range, std::string_view x_label, float height)
    : list_(*ImGui::GetWindowDrawList()), range_(range) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    origin_ = {corner.x + em(2.6F), corner.y + height - em(2.2F)};
    size_ = {width - em(2.9F), em(2.5F) - height};
    ImGui::Dummy({width, height});
    cursor_after_ = ImGui::GetCursorScreenPos();

    const ImVec2 top_left = at(range.corner(Eigen::AlignedBox2d::TopLeft));
    const ImVec2 bottom_right = at(range.corner(Eigen::AlignedBox2d::BottomRight));
    list_.AddRectFilled(top_left, bottom_right, kWell, em(0.2F));
    draw_grid(0);
    draw_grid(1);
    const std::string label(x_label);
    list_.AddText({(top_left.x + bottom_right.x - ImGui::CalcTextSize(label.c_str()).x) / 2.0F,
                   bottom_right.y + em(1.2F)},
                  ImGui::GetColorU32(ImGuiCol_TextDisabled), label.c_str());
    ImGui::PushClipRect(top_left, bottom_right, true);
}

Plot::~Plot() {
    ImGui::PopClipRect();
    ImGui::SetCursorScreenPos(cursor_after_);
}

void Plot::draw_grid(int axis) {
    const double spacing = tick_spacing(range_.sizes()[axis]);
    for (const double tick : ticks_between(range_.min()[axis], range_.max()[axis], spacing)) {
        Vec2 from = range_.min();
        Vec2 to = range_.max();
        from[axis] = to[axis] = tick;
        list_.AddLine(at(from), at(to), IM_COL32(255, 255, 255, tick == 0.0 ? 70 : 22));
        const std::string label = tick_label(from[axis]);
        const float length = ImGui::CalcTextSize(label.c_str()).x;
        const ImVec2 shift =
            axis == 0 ? ImVec2(-length / 2.0F, em(0.1F)) : ImVec2(-length - em(0.3F), -em(0.5F));
        list_.AddText({at(from).x + shift.x, at(from).y + shift.y},
                      ImGui::GetColorU32(ImGuiCol_TextDisabled), label.c_str());
    }
}

void Plot::line(std::span<const Vec2> points, ImU32 colour) {
    std::vector<ImVec2> path(points.size());
    std::ranges::transform(points, path.begin(), [&](const Vec2& point) { return at(point); });
    list_.AddPolyline(path.data(), static_cast<int>(path.size()), colour, 0, em(0.13F));
}

void Plot::area(std::span<const Vec2> points, ImU32 colour) {
    for (std::size_t i = 1; i < points.size(); ++i)
        list_.AddRectFilled(at({points[i - 1].x(), points[i].y()}),
                            at({points[i].x(), range_.min().y()}), colour);
}

void Plot::dot(const Vec2& point, ImU32 colour) {
    list_.AddCircleFilled(at(point), em(0.27F), colour);
}

bool Plot::handle(int id, double x, double& y) {
    const ImVec2 centre = at({x, y});
    ImGui::SetCursorScreenPos({centre.x - em(0.4F), centre.y - em(0.4F)});
    ImGui::PushID(id);
    ImGui::InvisibleButton("handle", {em(0.8F), em(0.8F)});
    ImGui::PopID();
    const bool is_moved =
        ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.y != 0.0F && !ImGui::IsItemActivated();
    if (is_moved) {
        const double part = (ImGui::GetIO().MousePos.y - origin_.y()) / size_.y();
        y = range_.min().y() + std::clamp(part, 0.01, 0.99) * range_.sizes().y();
    }
    dot({x, y}, ImGui::IsItemHovered() || ImGui::IsItemActive() ? IM_COL32_WHITE : kGold);
    return is_moved;
}

ImVec2 Plot::at(const Vec2& point) const {
    const Vec2 part = (point - range_.min()).cwiseQuotient(range_.sizes());
    return to_imgui(origin_ + part.cwiseMax(-100.0).cwiseMin(100.0).cwiseProduct(size_));
}

void begin_card(const char* title, bool& is_open, const Vec2& corner) {
    ImGui::SetNextWindowPos(to_imgui(corner), ImGuiCond_Appearing, {1.0F, 0.0F});
    ImGui::SetNextWindowSize({em(20), 0.0F});
    ImGui::Begin(title, &is_open,
                 ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse |
                     ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace choron::ui
