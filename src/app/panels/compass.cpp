#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/bearings.h"
#include "app/panels/widgets.h"
#include "render/bearings.h"

namespace choron {

void draw_compass(Viewpoint& viewpoint, double side) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 middle = ui::from_imgui(ImGui::GetCursorScreenPos()) + Vec2::Constant(side / 2.0);
    ImGui::InvisibleButton("compass", ui::to_imgui({side, side}));
    ui::mark("compass");
    const float knob = ui::em(0.58F);
    const double radius = side / 2.0 - 1.3 * knob;
    const Vec2 pointer = ui::from_imgui(ImGui::GetMousePos());

    list.AddCircleFilled(ui::to_imgui(middle), static_cast<float>(side / 2.0), ui::kWell, 48);
    const std::array<Needle, 4> needles = needles_of(viewpoint.view().rotation, viewpoint.camera());
    const auto tip_of = [&](const Needle& needle) -> Vec2 { return middle + radius * needle.tip; };
    std::optional<int> pointed;
    for (const Needle& needle : needles) {
        list.AddLine(ui::to_imgui(middle), ui::to_imgui(tip_of(needle)),
                     ui::kAxisColours[needle.axis], ui::em(0.12F));
        if (ImGui::IsItemHovered() && (pointer - tip_of(needle)).norm() < 1.2 * knob)
            pointed = needle.axis;
    }
    for (const Needle& needle : needles) {
        const ImVec2 tip = ui::to_imgui(tip_of(needle));
        const ImU32 colour =
            pointed == needle.axis ? IM_COL32_WHITE : ui::kAxisColours[needle.axis];
        const bool is_hidden = needle.is_hollow();
        list.AddCircleFilled(tip, knob, is_hidden ? ui::kWell : colour);
        list.AddCircle(tip, knob, colour, 0, ui::em(0.1F));
        ui::centred_text(list, tip_of(needle) - Vec2(0, ui::em(0.06F)),
                         is_hidden ? colour : ui::kWell, std::string(1, "xyzw"[needle.axis]));
    }
    ui::tip(pointed ? fmt::format("Click to turn {} out of the slice", "xyzw"[*pointed])
                    : "The world's four axes. The hollow one is out of the slice. Click another to "
                      "swap them, or drag to orbit.");

    const bool has_dragged = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > ui::em(1);
    if (ImGui::IsItemActive() && has_dragged)
        viewpoint.orbit(ui::from_imgui(ImGui::GetIO().MouseDelta).cwiseProduct(Vec2(1, -1)) / side);
    if (ImGui::IsItemDeactivated() && !has_dragged && pointed) viewpoint.look_along(*pointed);
}

}  // namespace choron
