#include <fmt/core.h>

#include <array>
#include <cfloat>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

void edit_parting(ToolSettings& settings) {
    ui::slider_row("Parting", settings.part, {0.0, 5.0, "%.1f m/s"},
                   "The speed at which the two sides of a cut move apart.");
}

void edit_depth(ToolSettings& settings, double reach) {
    ui::check_row("Cuts", "through all of w", settings.cuts_all_of_w,
                  "Otherwise the blade reaches only so far either side of the slice.");
    if (settings.cuts_all_of_w) return;
    double metres = settings.depth * reach;
    if (ui::slider_row("Depth in w", metres, {0.01 * reach, reach, "%.3g m", true},
                       "How far the blade reaches either side of the slice.")) {
        settings.depth = metres / reach;
    }
}

void edit_tool(Tool tool, ToolSettings& settings, double reach) {
    switch (tool) {
        case Tool::kGrab:
            ui::paragraph("The other tools in the toolbar have settings, which show here.");
            break;
        case Tool::kKnife:
            edit_parting(settings);
            edit_depth(settings, reach);
            break;
        case Tool::kScalpel:
            edit_depth(settings, reach);
            ui::check_row(
                "", "to the far side", settings.cuts_to_far_side,
                "Otherwise the blade goes only a little way in from the surface that you see.");
            if (!settings.cuts_to_far_side)
                ui::slider_row("Bite", settings.bite, {0.5, 6.0, "%.1f cells"},
                               "How far it goes in, in cells of the mesh.");
            break;
        case Tool::kGuillotine:
            edit_parting(settings);
            ui::check_row(
                "Then", "turn to see the halves", settings.turns_view,
                "The halves part along w, and so both leave the slice. This turns it in XW.");
            break;
        case Tool::kPoke:
            ui::slider_row(
                "Radius", settings.poke_radius, {1.0, 8.0, "%.1f cells"},
                "Of the ball. One that is smaller than a cell slips between the vertices.");
            ui::slider_row("Depth", settings.poke_depth, {0.1, 1.5, "%.2f radii"},
                           "How far it goes in while the button is held.");
            break;
        case Tool::kEraser:
        case Tool::kPin:
            ui::slider_row("Radius", settings.radius, {0.5, 6.0, "%.1f cells"},
                           "Of a 4D ball, in cells of the mesh under the pointer.");
    }
}

/// In the order of `FactorChange::Method`.
constexpr std::array<std::array<std::string_view, 2>, 5> kMethods{{
    {"border", "Rows were added below the factor, which stayed as it was."},
    {"rank update", "The factor was updated and downdated in place."},
    {"refactor", "A new factor was cheaper than an update, or there was none yet."},
    {"fallback", "An update lost too many digits, so a new factor was made."},
    {"background", "A new factor, reordered on another thread, took the old one's place."},
}};

void list_changes(const FactorLog& log) {
    ui::heading(
        fmt::format("Factors: {} made afresh, {} updates", log.factorisations, log.updates));
    if (!ImGui::BeginTable("changes", 4, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg,
                           {-FLT_MIN, 0}))
        return;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [name, width] :
         {std::pair("step", 1.0F), {"method", 2.0F}, {"rank", 1.0F}, {"ms", 1.0F}}) {
        ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthStretch, width);
    }
    ImGui::TableHeadersRow();
    const auto cell = [](std::string_view words) {
        ImGui::TableNextColumn();
        ui::text(words);
    };
    for (const auto& [step, change, ms] : log.latest) {
        const auto& [method, explanation] = kMethods[static_cast<std::size_t>(change.method)];
        cell(std::to_string(step));
        cell(method);
        ui::tip(explanation);
        cell(std::to_string(change.rank));
        cell(fmt::format("{:.1f}", ms));
    }
    ImGui::EndTable();
}

}  // namespace

void draw_tool_panel(const Sandbox& sandbox, Toolbox& tools) {
    edit_tool(tools.current(), tools.settings, sandbox.viewpoint.reach());
    list_changes(sandbox.status().factors);
}

}  // namespace choron
