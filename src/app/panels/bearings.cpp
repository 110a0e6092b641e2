#include "app/panels/bearings.h"

#include "app/panels/hints.h"
#include "app/panels/widgets.h"

namespace choron {

void Bearings::draw(const ToolContext& context, Actions& actions, const Viewport& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.4F), ui::em(0.2F)});
    ui::begin_dock("bearings", area,
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    const double width = ImGui::GetContentRegionAvail().x;
    draw_compass(context.viewer.viewpoint, width);
    ruler_.draw(context.sessions.current(), context.viewer, context.selection,
                {width, ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing()});
    const float half = ui::share_of_line(2);
    action_button(actions, "Find", Action::kFind,
                  "Brings the slice and the camera to the selected body", half);
    ImGui::SameLine();
    action_button(actions, "Home", Action::kHome, "Puts the slice and the camera back", half);
    ImGui::End();
}

}  // namespace choron
