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
    choose_tab(sandbox, controls.tools());
    ImGui::Spacing();
    ImGui::BeginChild(static_cast<ImGuiID>(tab_) + 1);
    draw_tab(sandbox, studio, controls);
    ImGui::EndChild();
    ImGui::End();
}

// A new replay, handle, tool or mesh file opens the tab that is about it.
void Sidebar::choose_tab(const Sandbox& sandbox, const Toolbox& tools) {
    const Tool tool = tools.current();
    const bool has_replay = sandbox.replay.has_value();
    if (!std::exchange(had_replay_, has_replay) && has_replay && tab_ != Tab::kEdit)
        tab_ = Tab::kFilm;
    if (tools.grab.holds_handle()) tab_ = Tab::kEdit;
    if (std::exchange(last_tool_, tool) != tool && tool != Tool::kGrab) tab_ = Tab::kTool;
    const std::string& source =
        sandbox.loader.source().empty() ? sandbox.scene().source : sandbox.loader.source();
    if (std::exchange(last_source_, source) != source && is_mesh_file(source)) tab_ = Tab::kBodies;

    constexpr std::array kNames{"View",  "Bodies", "World", "Tool",
                                "Plots", "Modes",  "Edit",  "Film"};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(0.15F), ui::em(0.15F)});
    const float width = ui::share_of_line(4);
    for (std::size_t i = 0; i < kNames.size(); ++i) {
        if (i % 4 != 0) ImGui::SameLine();
        if (ui::toggle(kNames[i], tab_ == static_cast<Tab>(i), "", width))
            tab_ = static_cast<Tab>(i);
    }
    ImGui::PopStyleVar();
}

void Sidebar::draw_tab(Sandbox& sandbox, Studio& studio, Controls& controls) {
    if (tab_ == Tab::kView) return draw_view_panel(sandbox, controls);
    if (tab_ == Tab::kFilm) return film_panel_.draw(sandbox, studio);
    if (tab_ == Tab::kModes) return modes_panel_.draw(sandbox);
    if (tab_ == Tab::kEdit) return draw_edit_panel(sandbox, controls);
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
