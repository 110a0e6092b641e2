#include <fmt/core.h>

#include <cmath>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_plane(Viewpoint& viewpoint, Plane plane) {
    constexpr double kLeast = -180.0;
    constexpr double kMost = 180.0;
    const std::string_view name = kPlaneNames[plane];
    ImGui::PushID(plane);
    ImGui::AlignTextToFramePadding();
    ui::text(ui::plane_label(plane));

    double angle = degrees(viewpoint.angles[plane]);
    ImGui::SameLine(ui::em(2.8F));
    ImGui::SetNextItemWidth(-ui::em(7.9F));
    bool changed = ImGui::SliderScalar("##angle", ImGuiDataType_Double, &angle, &kLeast, &kMost, "",
                                       ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    ui::tip(fmt::format("Turns the view's {} axis towards {}", name[0], name[1]));

    ImGui::SameLine();
    ImGui::SetNextItemWidth(ui::em(3.7F));
    changed |= ImGui::InputDouble("##degrees", &angle, 0.0, 0.0, "%.1f");
    ui::tip("Type the angle in degrees");
    if (changed && std::isfinite(angle)) {
        viewpoint.angles[plane] = radians(std::remainder(angle, 360.0));
        viewpoint.is_spinning[plane] = false;
    }

    ImGui::SameLine();
    ImGui::Checkbox("spin", &viewpoint.is_spinning[plane]);
    ImGui::PopID();
}

}  // namespace

void draw_view_panel(Sandbox& sandbox) {
    Viewpoint& viewpoint = sandbox.viewpoint;
    ui::heading("Slide the slice through the fourth dimension");
    ui::slider_row("Offset", viewpoint.offset, {-viewpoint.reach(), viewpoint.reach(), "%.3f m"},
                   "Along the slice's normal. Also Shift+scroll, or Q and E.");

    ui::heading("Turn it through w, in degrees");
    for (const Plane plane : {kXW, kYW, kZW}) draw_plane(viewpoint, plane);
    ui::heading("Turn it within itself");
    for (const Plane plane : {kXY, kXZ, kYZ}) draw_plane(viewpoint, plane);

    ImGui::Spacing();
    double rate = degrees(viewpoint.spin_rate);
    ImGui::SetNextItemWidth(ui::share_of_line(2));
    if (ui::slider("rate", rate, {-90.0, 90.0, "spin %.0f°/s"}))
        viewpoint.spin_rate = radians(rate);
    ImGui::SameLine();
    if (ui::button("Reset view", "V: puts the slice and the camera back", ui::share_of_line(1)))
        sandbox.reset_view();
}

}  // namespace choron
