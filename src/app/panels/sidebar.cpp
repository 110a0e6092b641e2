#include "app/panels/sidebar.h"

#include <cmath>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_transport(Sandbox& sandbox, bool& shows_help) {
    LiveSimulation& simulation = sandbox.simulation;
    const ImVec2 size(ui::share_of_line(4), ui::em(1.9F));
    const bool is_paused = simulation.is_paused();

    if (ImGui::Button(is_paused ? "Play###run" : "Pause###run", size))
        simulation.set_paused(!is_paused);
    ui::tip("Space");
    ImGui::SameLine();
    if (ImGui::Button("Step", size)) simulation.step_once();
    ui::tip("N: takes one step, and pauses");
    ImGui::SameLine();
    if (ImGui::Button("Reset", size)) sandbox.reset();
    ui::tip("R: starts the scene again, keeping your settings and bodies");
    ImGui::SameLine();
    if (ImGui::Button("Help", size)) shows_help = !shows_help;
    ui::tip("F1");
}

}  // namespace

float Sidebar::width() {
    return std::round(ui::em(20.5F));
}

void Sidebar::draw(Sandbox& sandbox, Toolbox& tools, Quality& quality, bool& shows_help) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width(), ImGui::GetIO().DisplaySize.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::Begin("sidebar", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();

    draw_transport(sandbox, shows_help);
    draw_view_panel(sandbox);
    ImGui::Dummy({0, ui::em(0.4F)});
    if (ImGui::BeginTabBar("panels")) {
        const auto tab = [](const char* name, const auto& draw_panel, bool opens = false) {
            if (!ImGui::BeginTabItem(name, nullptr, opens ? ImGuiTabItemFlags_SetSelected : 0))
                return;
            ImGui::Spacing();
            draw_panel();
            ImGui::EndTabItem();
        };
        tab("Material", [&] { draw_material_panel(sandbox); });
        tab("World", [&] { draw_world_panel(sandbox); });
        tab("Scene", [&] { scene_panel_.draw(sandbox, quality); });
        const bool has_new_tool = std::exchange(last_tool_, tools.current()) != tools.current();
        tab(
            "Cut", [&] { draw_cut_panel(sandbox, tools); },
            has_new_tool && last_tool_ != Tool::kGrab);
        ImGui::EndTabBar();
    }
    ImGui::End();
}

}  // namespace choron
