#include "app/panels/edit_panel.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/panels/hints.h"
#include "app/panels/widgets.h"
#include "editing/probe.h"

namespace choron {
namespace {

void choose_mode_count(int& count) {
    if (double shown = count;
        ui::slider_row("Modes", shown, {1.0, Modes::kMost, "%.0f", true, true},
                       "More make the change more local, and take longer to find."))
        count = static_cast<int>(std::lround(shown));
}

void edit_options(EditOptions& options, const Replay& replay) {
    ui::check_row("Hold", "the start", options.holds_start,
                  "Otherwise the body may start in another way.");
    ImGui::SameLine();
    ui::check("the end", options.holds_end,
              "Otherwise the change rings on for as long as it would.");
    ui::check_row("", "loop", options.loops, "Makes every body end as it started");
    ImGui::SameLine();
    bool has_window = options.window.has_value();
    if (ui::check("trimmed part only", has_window,
                  "Nothing changes outside the part that is trimmed now."))
        options.window =
            has_window ? std::optional(std::array{replay.first(), replay.last()}) : std::nullopt;
    if (const auto window = options.window) {
        ui::row("");
        ui::dim_text(fmt::format("steps {} to {}", (*window)[0], (*window)[1]));
    }
    ui::check_row("Allow", "rigid motion", options.moves_rigidly,
                  "Otherwise a free soft body only deforms.");
    ImGui::SameLine();
    ui::check("warp", options.warps, "Keeps a body from swelling when it is bent far");
    choose_mode_count(options.modes);
}

/// `now` is what it is taken to be when it is switched on.
void edit_goal(const char* label, std::optional<Vec4>& goal, const Vec4& now, bool is_needed) {
    bool is_set = goal.has_value();
    ImGui::BeginDisabled(is_set && is_needed);
    if (ui::check(label, is_set, "")) goal = is_set ? std::optional(now) : std::nullopt;
    ImGui::EndDisabled();
    if (!goal) return;
    Vec4 value = *goal;
    ImGui::PushID(label);
    ImGui::SetNextItemWidth(ui::share_of_line(1));
    if (ImGui::DragScalarN("##goal", ImGuiDataType_Double, value.data(), 4, 0.01F, nullptr, nullptr,
                           "%.2f") &&
        value.allFinite())
        goal = value;
    ImGui::PopID();
    ui::tip("x, y, z and w. Drag, or Ctrl+click to type.");
}

void edit_handle(Handle& handle, const State& state, Actions& actions) {
    Vec4 place = Vec4::Zero();
    const Body* body = state.find_body(handle.body);
    if (!handle.position && body != nullptr && !body->pieces.empty()) {
        const Spot spot = Spot::of(*body, handle.rest_point);
        place = spot.point.at(body->pieces[spot.piece].positions());
    }
    edit_goal("Position, m", handle.position, place, !handle.velocity);
    edit_goal("Velocity, m/s", handle.velocity, Vec4::Zero(), !handle.position);
    action_button(actions, "Delete this handle", Action::kDelete, "Undo brings it back",
                  ui::share_of_line(1));
}

void list_handles(Replay& replay) {
    MotionEditor& editing = replay.editing();
    for (std::size_t i = 0; i < editing.plan.handles.size(); ++i) {
        const Handle& handle = editing.plan.handles[i];
        if (ImGui::Selectable(fmt::format("{}    step {}###{}", i + 1, handle.step, i).c_str(),
                              editing.selected == i)) {
            editing.selected = i;
            replay.seek(handle.step);
        }
        const Body* body = replay.state().find_body(handle.body);
        ImGui::SameLine(ui::em(8));
        ui::dim_text(body == nullptr ? "" : body->name);
    }
}

}  // namespace

void draw_edit_panel(Replay* replay, Actions& actions) {
    if (replay == nullptr) {
        ui::paragraph(
            "Rewind, and drag a point to where it should have been. The motion before and after "
            "follows.");
        return action_button(actions, "Rewind", Action::kStepBack,
                             "Puts the last 30 s on the timeline", ui::share_of_line(1));
    }
    MotionEditor& editing = replay->editing();
    edit_options(editing.plan.options, *replay);
    ui::check_row("Show", "the original", editing.shows_original, "As a grey ghost");
    ui::heading("Handles");
    if (editing.plan.handles.empty()) ui::paragraph("Go to any step, and drag a point of a body.");
    list_handles(*replay);
    ImGui::Spacing();
    if (Handle* handle = editing.selected_handle()) edit_handle(*handle, replay->state(), actions);
}

}  // namespace choron
