#include "app/panels/sidebar.h"

#include <cmath>
#include <functional>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_transport(Sandbox& sandbox, bool& shows_help) {
    const ImVec2 size(ui::share_of_line(4), ui::em(1.9F));
    if (ImGui::Button(sandbox.is_paused() ? "Play###run" : "Pause###run", size))
        sandbox.toggle_pause();
    ui::tip("Space");
    ImGui::SameLine();
    if (ImGui::Button("Step", size)) sandbox.step_forward();
    ui::tip("N: takes one step, and pauses");
    ImGui::SameLine();
    if (ImGui::Button("Reset", size)) sandbox.reset();
    ui::tip("R: starts the scene again, keeping your settings and bodies");
    ImGui::SameLine();
    if (ImGui::Button("Help", size)) shows_help = !shows_help;
    ui::tip("F1");
}

void draw_tab(const char* name, bool opens, const std::function<void()>& draw_panel) {
    if (!ImGui::BeginTabItem(name, nullptr, opens ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ImGui::Spacing();
    draw_panel();
    ImGui::EndTabItem();
}

void if_live(const Sandbox& sandbox, const std::function<void()>& draw_panel) {
    if (!sandbox.replay) return draw_panel();
    ui::paragraph(
        "This is a replay. Press Enter to go on from here, or L to go back to the live world.");
}

}  // namespace

float Sidebar::width() {
    return std::round(ui::em(20.5F));
}

void Sidebar::draw(Sandbox& sandbox, Studio& studio, Toolbox& tools, Quality& quality,
                   bool& shows_help) {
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
        const bool has_replay = sandbox.replay.has_value();
        const bool has_new_replay = !std::exchange(had_replay_, has_replay) && has_replay;
        const bool has_new_tool = std::exchange(last_tool_, tools.current()) != tools.current();
        draw_tab("Material", false,
                 [&] { if_live(sandbox, [&] { material_panel_.draw(sandbox); }); });
        draw_tab("World", false, [&] { if_live(sandbox, [&] { draw_world_panel(sandbox); }); });
        draw_tab("Scene", false, [&] { scene_panel_.draw(sandbox, quality); });
        draw_tab("Tool", has_new_tool && last_tool_ != Tool::kGrab,
                 [&] { if_live(sandbox, [&] { draw_tool_panel(sandbox, tools); }); });
        draw_tab("Film", has_new_replay, [&] { film_panel_.draw(sandbox, studio); });
        ImGui::EndTabBar();
    }
    ImGui::End();
}

}  // namespace choron
