#include "app/panels/help.h"

#include <initializer_list>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void list_controls(const Keymap& keys, std::string_view title,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> rows) {
    ImGui::Dummy({0.0F, ui::em(0.5F)});
    ImGui::PushStyleColor(ImGuiCol_Text, ui::kGold);
    ui::text(title);
    ImGui::PopStyleColor();
    for (const auto& [input, effect] : rows) {
        ui::text(keys.fill_in(input));
        ImGui::SameLine(ui::em(12.5F));
        ui::dim_text(effect);
    }
}

}  // namespace

bool draw_help(const Keymap& keys) {
    ImGui::PushTextWrapPos(std::min(ui::em(48), ImGui::GetContentRegionAvail().x));
    ui::text(
        "These bodies have a fourth direction, w. You see one 3D slice of them, as a flat "
        "being would see one section of an apple. Their colour shows where in w they are cut.");
    ImGui::PopTextWrapPos();
    const bool wants_tour = ui::button("Take the tour", "Five short steps, in a scene of its own");

    ImGui::BeginGroup();
    list_controls(
        keys, "The slice",
        {{"Shift+scroll, or {slide_down} {slide_up}", "slide it; or drag on the ruler"},
         {"Ctrl+drag", "turn it in XW (sideways) and YW (up)"},
         {"Ctrl+Shift+drag", "turn it in ZW"},
         {"{turn_xw_back} {turn_xw},  {turn_yw_back} {turn_yw},  {turn_zw_back} {turn_zw}",
          "a quarter turn in XW, YW, ZW"},
         {"... with Shift", "the same in XZ, YZ, XY"},
         {"{home}, and {bookmark}", "go home; bookmark the view"},
         {"{next_view}", "slice, ghosts, projection, strip, cutaway"}});
    list_controls(keys, "The camera",
                  {{"Drag the background", "orbit; Alt+drag does so with any tool"},
                   {"... with Shift", "pan"},
                   {"Scroll", "zoom"}});
    list_controls(
        keys, "Time",
        {{"{pause}, and {restart}", "pause and play; start again"},
         {"{step_back} and {step_on}", "step back and on; the last 30 s are kept"},
         {"{record}, and {screenshot}", "start and stop recording; save a screenshot"},
         {"{trim_start}, {trim_end} and {keyframe}", "in a replay: start here, end here, keyframe"},
         {"Drag a body in a replay", "edit its whole motion"}});
    ImGui::EndGroup();

    ui::same_line_if_room(ui::em(32), ui::em(3));
    ImGui::BeginGroup();
    list_controls(keys, "A held body",
                  {{"Drag a body", "move it; let go while moving to throw it"},
                   {"... with Shift, or scroll", "move it along w"},
                   {"... then hold Ctrl", "move it nearer or further"},
                   {"... and slide the slice", "take it along"},
                   {"... and a turning key", "turn it by 15°"}});
    list_controls(keys, "The selected body",
                  {{"Click it, or {next_body}", "select it, or the next"},
                   {"{find}, and {follow}", "find it; follow it"},
                   {"{duplicate}, and {delete}", "duplicate it; delete it"}});
    list_controls(keys, "Tools",
                  {{"{grab} {knife} {scalpel} {guillotine}", "grab, knife, scalpel, guillotine"},
                   {"{eraser} {pin} {poke}", "eraser, pin, poke"},
                   {"{undo}, and {redo}", "undo; redo"}});
    ImGui::EndGroup();
    return wants_tour;
}

}  // namespace choron
