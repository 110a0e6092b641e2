#include "app/panels/sidebar.h"

#include <utility>

#include "app/panels/widgets.h"
#include "formats/mesh_file.h"

namespace choron {

void Sidebar::draw(Sandbox& sandbox, Studio& studio, Controls& controls, const Viewport& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        {ImGui::GetStyle().WindowPadding.x, ui::em(0.3F)});
    ui::begin_dock("sidebar", area);
    ImGui::PopStyleVar();
    choose_tab(sandbox, controls.tools().current());
    ImGui::Spacing();
    ImGui::BeginChild(static_cast<ImGuiID>(tab_) + 1);
    draw_tab(sandbox, studio, controls);
    ImGui::EndChild();
    ImGui::End();
}

// A new replay, tool or mesh file opens the tab that is about it.
void Sidebar::choose_tab(const Sandbox& sandbox, Tool tool) {
    const bool has_replay = sandbox.replay.has_value();
    if (!std::exchange(had_replay_, has_replay) && has_replay) tab_ = Tab::kFilm;
    if (std::exchange(last_tool_, tool) != tool && tool != Tool::kGrab) tab_ = Tab::kTool;
    const std::string& source =
        sandbox.loader.source().empty() ? sandbox.scene().source : sandbox.loader.source();
    if (std::exchange(last_source_, source) != source && is_mesh_file(source)) tab_ = Tab::kBodies;

    constexpr std::array kNames{"View", "Bodies", "World", "Tool", "Plots", "Film"};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                        {ui::em(0.15F), ImGui::GetStyle().ItemSpacing.y});
    const float width = ui::share_of_line(kNames.size());
    for (std::size_t i = 0; i < kNames.size(); ++i) {
        if (i > 0) ImGui::SameLine();
        if (ui::toggle(kNames[i], tab_ == static_cast<Tab>(i), "", width))
            tab_ = static_cast<Tab>(i);
    }
    ImGui::PopStyleVar();
}

void Sidebar::draw_tab(Sandbox& sandbox, Studio& studio, Controls& controls) {
    if (tab_ == Tab::kView) return draw_view_panel(sandbox, controls);
    if (tab_ == Tab::kFilm) return film_panel_.draw(sandbox, studio);
    if (tab_ == Tab::kBodies) draw_body_list(sandbox, controls);
    if (sandbox.replay) {
        return ui::paragraph(controls.keys().fill_in(
            "This is a replay. Press {resume} to go on from here, or {go_live} to go back to the "
            "live world."));
    }
    if (tab_ == Tab::kBodies) {
        import_panel_.draw(sandbox);
        material_panel_.draw(sandbox);
    }
    if (tab_ == Tab::kWorld) draw_world_panel(sandbox);
    if (tab_ == Tab::kTool) draw_tool_panel(sandbox, controls.tools());
    if (tab_ == Tab::kPlots) plots_panel_.draw(sandbox);
}

}  // namespace choron
