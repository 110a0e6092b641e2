#include "app/panels/flatland.h"

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kRind = IM_COL32(44, 138, 60, 255);
constexpr ImU32 kFlesh = IM_COL32(238, 84, 96, 255);
constexpr ImU32 kCuttingPlane = IM_COL32(214, 224, 242, 150);

/// The sine of the angle at which the plane is seen from above.
constexpr double kTilt = 0.3;

void fill_ellipse(ImDrawList& list, const Vec2& middle, const Vec2& radii, ImU32 colour) {
    constexpr int kCorners = 48;
    for (int i = 0; i < kCorners; ++i) {
        const double angle = radians(360.0) * i / kCorners;
        list.PathLineTo(
            ui::to_imgui(middle + radii.cwiseProduct(Vec2(std::cos(angle), std::sin(angle)))));
    }
    list.PathFillConvex(colour);
}

void draw_section(ImDrawList& list, const Vec2& middle, const Vec2& radii) {
    if (radii.x() < 1.0) return;
    fill_ellipse(list, middle, radii, kRind);
    fill_ellipse(list, middle, 0.88 * radii, kFlesh);
}

}  // namespace

void draw_flatland(double level) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 corner = ui::from_imgui(ImGui::GetCursorScreenPos());
    const Vec2 size(ImGui::GetContentRegionAvail().x, ui::em(10));
    ImGui::Dummy(ui::to_imgui(size));
    list.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ui::kWell, ui::em(0.3F));

    const double radius = ui::em(2.3F);
    level = std::clamp(level, -1.25, 1.25);
    const double section = radius * std::sqrt(std::max(0.0, 1.0 - level * level));
    const Vec2 ball = corner + Vec2(0.3 * size.x(), ui::em(4.3F));
    const Vec2 cut = ball - Vec2(0.0, radius * level * std::sqrt(1.0 - kTilt * kTilt));
    const auto on_plane = [&](double x, double z) {
        return ui::to_imgui(cut + radius * Vec2(1.65 * x - 0.4 * z, 1.3 * kTilt * z));
    };
    list.AddQuadFilled(on_plane(-1, -1), on_plane(1, -1), on_plane(1, 1), on_plane(-1, 1),
                       kCuttingPlane);
    list.AddCircleFilled(ui::to_imgui(ball), static_cast<float>(radius), IM_COL32(70, 176, 90, 110),
                         48);
    list.AddCircle(ui::to_imgui(ball), static_cast<float>(radius), kRind, 48, ui::em(0.1F));
    draw_section(list, cut, {section, kTilt * section});

    const Vec2 seen = corner + Vec2(0.8 * size.x(), ui::em(4.3F));
    const Vec2 half = Vec2::Constant(1.25 * radius);
    list.AddRectFilled(ui::to_imgui(seen - half), ui::to_imgui(seen + half), kCuttingPlane,
                       ui::em(0.2F));
    draw_section(list, seen, Vec2::Constant(section));

    const Vec2 down(0.0, ui::em(4.7F));
    ui::centred_text(list, ball + down, ImGui::GetColorU32(ImGuiCol_TextDisabled), "a 3D melon");
    ui::centred_text(list, seen + down, ImGui::GetColorU32(ImGuiCol_TextDisabled), "its 2D slice");
}

}  // namespace choron
