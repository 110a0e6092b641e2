#include "app/panels/help.h"

#include <initializer_list>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void list_controls(std::string_view title,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> rows) {
    ImGui::Spacing();
    ui::heading(title);
    ImGui::Separator();
    for (const auto& [input, effect] : rows) {
        ui::text(input);
        ImGui::SameLine(ui::em(14));
        ui::text(effect);
    }
}

}  // namespace

void draw_help(const Viewport& viewport, bool& is_open) {
    const Eigen::Vector2f centre = (viewport.corner + viewport.size / 2.0).cast<float>();
    ImGui::SetNextWindowPos({centre.x(), centre.y()}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::Begin(
        "Help", &is_open,
        ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove);
    ImGui::PushTextWrapPos(ui::em(33));
    ui::text(
        "These bodies have a fourth direction, w. You see one 3D slice of them, as a flat "
        "being would see one section of an apple. Their colour shows where in w they are cut.");
    ImGui::PopTextWrapPos();

    list_controls("Bodies", {{"Drag a body", "move it; let go while moving to throw it"},
                             {"... with Shift, or scroll", "move it along w"},
                             {"... then hold Ctrl", "move it nearer or further"}});
    list_controls("Tools", {{"1 to 7", "grab, knife, scalpel, guillotine, eraser, pin, poke"},
                            {"Ctrl+Z", "undo a cut, an erasure or a pin"}});
    list_controls("The slice", {{"Shift+scroll, or Q and E", "slide it"},
                                {"Ctrl+drag", "turn it in XW (sideways) and YW (up)"},
                                {"Ctrl+Shift+drag", "turn it in ZW"},
                                {"V", "put it and the camera back"}});
    list_controls("The camera",
                  {{"Drag the background", "orbit; with a blade, use the right button"},
                   {"... with Shift", "pan"},
                   {"Scroll", "zoom"}});
    list_controls("Time", {{"Space, and R", "pause and play; start again"},
                           {"Left and Right", "step back and on; the last 30 s are kept"},
                           {"C, and P", "start and stop recording; save a screenshot"},
                           {"I, O and K", "in a replay: start here, end here, keyframe"}});
    ImGui::End();
}

}  // namespace choron
