#include "app/panels/overlay.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImGuiWindowFlags kNoteFlags =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
    ImGuiWindowFlags_NoFocusOnAppearing;

/// In the order of `Tool`.
constexpr std::array<std::string_view, 7> kToolHints{
    "Drag a body  ·  Shift+scroll slides the slice  ·  Ctrl+drag turns it through w  ·  F1 for "
    "help",
    "Drag a line across a body, and let go to cut  ·  the right button orbits",
    "Drag along any curve to cut as you go  ·  the right button orbits",
    "Click a body to cut along the slice itself: the halves part in w",
    "Click or drag on a body to carve it away",
    "Click a body to pin it there  ·  Shift+click to unpin",
    "Hold the button on a body to press a ball into it, and see how hard it pushes back"};

/// Places the next window inside the viewport. `side` runs from (0, 0), the top left, to (1, 1).
void place_note(const Viewport& viewport, const Vec2& side) {
    const Vec2 margin = Vec2::Constant(ui::em(0.7F));
    const Vec2 at = viewport.corner + margin + side.cwiseProduct(viewport.size - 2.0 * margin);
    ImGui::SetNextWindowPos(ui::to_imgui(at), ImGuiCond_Always, ui::to_imgui(side));
}

void draw_note(const char* id, std::string_view words, const Viewport& viewport, const Vec2& side) {
    place_note(viewport, side);
    ImGui::SetNextWindowBgAlpha(0.72F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.7F), ui::em(0.4F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(id, nullptr, kNoteFlags | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(static_cast<float>(viewport.size.x()) - ui::em(2.1F));
    ui::text(words);
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleVar(2);
}

bool slice_is_empty(const Snapshot& snapshot, const Frame& frame) {
    const Vec4 normal = frame.rotation.col(3);
    return std::ranges::none_of(snapshot.pieces, [&](const Snapshot::Piece& piece) {
        const Eigen::RowVectorXd w =
            normal.transpose().lazyProduct(piece.positions.colwise() - frame.position);
        return w.minCoeff() < 0.0 && w.maxCoeff() >= 0.0;
    });
}

std::string_view hint(const Sandbox& sandbox, const Toolbox& tools) {
    const GrabTool& grab = tools.grab;
    if (!sandbox.news().empty()) return sandbox.news();
    if (grab.hand() && sandbox.is_paused()) {
        return "Paused: press Space, and the body will follow";
    }
    if (grab.hand()) {
        return "Shift or scroll: along w  ·  Ctrl: nearer and further  ·  let go to throw";
    }
    if (slice_is_empty(*sandbox.status().snapshot, sandbox.viewpoint.frame())) {
        return "No body meets this slice. Slide it with Shift+scroll, or press V and R to start "
               "again.";
    }
    if (sandbox.replay)
        return "A replay: slide and turn the slice as you like  ·  Enter goes on from here  ·  L "
               "goes back";
    return kToolHints[static_cast<std::size_t>(tools.current())];
}

std::string timings(const Sandbox& sandbox, double frame_ms) {
    const LiveSimulation::Status& status = sandbox.status();
    if (sandbox.replay) {
        const std::string& file = sandbox.replay->recording().file;
        return file.empty() ? "Rewound" : std::filesystem::path(file).filename().string();
    }
    const double pace = 1000.0 * status.state->settings.time_step / status.step_ms;
    std::string words = fmt::format("{:.1f} s  ·  frame {:.1f} ms  ·  step {:.1f} ms",
                                    status.state->time, frame_ms, status.step_ms);
    if (sandbox.simulation.is_paused()) return words + "  ·  paused";
    return pace < 0.95 ? words + fmt::format("  ·  {:.0f}% speed", 100.0 * pace) : words;
}

void draw_toolbar(Toolbox& tools, bool can_undo, const Viewport& viewport) {
    // In a narrow window it goes under the timings.
    place_note(viewport, {1.0, viewport.size.x() < ui::em(55) ? 0.07 : 0.0});
    ImGui::SetNextWindowBgAlpha(0.85F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.3F), ui::em(0.3F)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(0.25F), 0});
    ImGui::Begin("tools", nullptr, kNoteFlags);
    for (std::size_t i = 0; i < kToolNames.size(); ++i) {
        const bool is_chosen = static_cast<Tool>(i) == tools.current();
        ImGui::PushStyleColor(
            ImGuiCol_Button,
            ImGui::GetStyleColorVec4(is_chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        if (ImGui::Button(kToolNames[i])) tools.choose(static_cast<Tool>(i));
        ImGui::PopStyleColor();
        ui::tip(fmt::format("{}: {}", i + 1, kToolHints[i]));
        ImGui::SameLine();
    }
    ImGui::SameLine(0, ui::em(0.9F));
    ImGui::BeginDisabled(!can_undo);
    if (ui::button("Undo", "Ctrl+Z: goes back to before the last cut, erasure or pin"))
        tools.undo();
    ImGui::EndDisabled();
    ImGui::End();
    ImGui::PopStyleVar(2);
}

void draw_loading(Loader& loader, const Viewport& viewport) {
    place_note(viewport, {0.5, 0.85});
    ImGui::Begin("loading", nullptr, kNoteFlags);
    ui::text("Loading " + std::filesystem::path(loader.source()).filename().string());
    const Loader::Stage stage = loader.stage();
    ImGui::ProgressBar(static_cast<float>(stage.part_done), {ui::em(16), 0.0F}, stage.name.c_str());
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) loader.cancel();
    ImGui::End();
}

void draw_problem(std::string& problem, const Viewport& viewport) {
    place_note(viewport, {0.5, 0.1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(104, 34, 40, 255));
    ImGui::Begin("problem", nullptr, kNoteFlags);
    ImGui::PushTextWrapPos(std::min(ui::em(36), 0.85F * static_cast<float>(viewport.size.x())));
    ui::text(problem);
    ImGui::PopTextWrapPos();
    if (ImGui::Button("Dismiss")) problem.clear();
    ImGui::End();
    ImGui::PopStyleColor();
}

}  // namespace

void draw_overlay(Sandbox& sandbox, Toolbox& tools, const Viewport& viewport, double frame_ms) {
    draw_note("timings", timings(sandbox, frame_ms), viewport, {0.0, 0.0});
    draw_note("hint", hint(sandbox, tools), viewport, {0.5, 1.0});
    if (!sandbox.replay) draw_toolbar(tools, !sandbox.status().state->history.empty(), viewport);
    if (sandbox.is_loading()) draw_loading(sandbox.loader, viewport);
    if (!sandbox.problem.empty()) draw_problem(sandbox.problem, viewport);
}

}  // namespace choron
