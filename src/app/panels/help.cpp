#include "app/panels/help.h"

#include <initializer_list>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void list_controls(const Keymap& keys, std::string_view title,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> rows) {
    ui::title(title);
    for (const auto& [input, effect] : rows) {
        ui::text(keys.fill_in(input));
        ImGui::SameLine(ui::em(12.5F));
        ui::dim_text(effect);
    }
}

}  // namespace

bool draw_help(const Keymap& keys, const Toolbox& tools) {
    ImGui::SameLine();
    const bool wants_course =
        ui::button("Take the course", "Twelve short lessons, from slices to knots and cuts");
    ImGui::PushTextWrapPos(std::min(ui::em(48), ImGui::GetContentRegionAvail().x));
    ui::text(
        "These bodies have a fourth direction, w. You see one 3D slice of them, as a flat "
        "being would see one section of an apple. Their colour shows where in w they are cut.");
    ImGui::PopTextWrapPos();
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
        {{"{pause}, and {restart}", "pause and play; go back to the set-up"},
         {"{slow_motion}, and {start_here}", "slow motion; make this moment the set-up"},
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
    list_controls(keys, "The selection",
                  {{"Click, {next_body}, or {select_all}", "select a body, the next, or all"},
                   {"{find}, and {follow}", "find it; follow it"},
                   {"{set_down}, and {hide}", "set it down; hide or show it"},
                   {"{duplicate}, and {delete}", "duplicate it; delete it"}});
    list_controls(keys, "The scene",
                  {{"{new}, {open}, {save}", "new, open, save; with Shift, save as"},
                   {"{undo}, and {redo}", "undo; redo"},
                   {"{panels}, and {only_picture}", "hide the panels; hide all but the picture"}});
    ui::title("Tools");
    for (std::size_t i = 0; i < kToolWords.size(); ++i) {
        if (i % 5 != 0) ImGui::SameLine(ui::em(6.0F * static_cast<float>(i % 5)));
        ui::text(keys[choice_of_tool(i)] + "  " + std::string(kToolWords[i].label));
        ui::tip(keys.fill_in(tools[i].hint()));
    }
    ImGui::EndGroup();
    return wants_course;
}

}  // namespace choron
