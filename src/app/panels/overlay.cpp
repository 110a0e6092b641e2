#include "app/panels/overlay.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImGuiWindowFlags kNoteFlags =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
    ImGuiWindowFlags_NoFocusOnAppearing;

ImVec2 to_imgui(const Vec2& v) {
    return {static_cast<float>(v.x()), static_cast<float>(v.y())};
}

/// Places the next window inside the viewport. `side` runs from (0, 0), the top left, to (1, 1).
void place_note(const Viewport& viewport, const Vec2& side) {
    const Vec2 margin = Vec2::Constant(ui::em(0.7F));
    const Vec2 at = viewport.corner + margin + side.cwiseProduct(viewport.size - 2.0 * margin);
    ImGui::SetNextWindowPos(to_imgui(at), ImGuiCond_Always, to_imgui(side));
}

void draw_note(const char* id, std::string_view words, const Viewport& viewport, const Vec2& side) {
    place_note(viewport, side);
    ImGui::SetNextWindowBgAlpha(0.72F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.7F), ui::em(0.4F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(id, nullptr, kNoteFlags | ImGuiWindowFlags_NoInputs);
    ui::text(words);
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

std::string_view hint(const Sandbox& sandbox, const GrabTool& grab) {
    if (sandbox.is_loading()) return "Loading...";
    if (grab.hand() && sandbox.simulation.is_paused()) {
        return "Paused: press Space, and the body will follow";
    }
    if (grab.hand()) {
        return "Shift or scroll: along w  ·  Ctrl: nearer and further  ·  let go to throw";
    }
    if (slice_is_empty(*sandbox.status().snapshot, sandbox.viewpoint.frame())) {
        return "No body meets this slice. Slide it with Shift+scroll, or press V and R to start "
               "again.";
    }
    return "Drag a body  ·  Shift+scroll slides the slice  ·  Ctrl+drag turns it through w  ·  F1 "
           "for help";
}

std::string timings(const Sandbox& sandbox, double frame_ms) {
    const LiveSimulation::Status& status = sandbox.status();
    const double pace = 1000.0 * status.state->settings.time_step / status.step_ms;
    std::string words = fmt::format("{:.1f} s  ·  frame {:.1f} ms  ·  step {:.1f} ms",
                                    status.state->time, frame_ms, status.step_ms);
    if (sandbox.simulation.is_paused()) return words + "  ·  paused";
    return pace < 0.95 ? words + fmt::format("  ·  {:.0f}% speed", 100.0 * pace) : words;
}

void draw_hand(const Vec4& hand, const Lens& lens, const Viewport& viewport) {
    const auto point = lens.project(hand.head<3>());
    if (!point) return;
    const Vec2 at = viewport.to_window(*point);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircleFilled(to_imgui(at), ui::em(0.45F), ImGui::GetColorU32(ImGuiCol_WindowBg));
    list.AddCircleFilled(to_imgui(at), ui::em(0.3F), ImGui::GetColorU32(ImGuiCol_Text));
    if (hand.w() == 0.0) return;
    list.AddText(to_imgui(at + Vec2(ui::em(0.8F), -ui::em(1.4F))),
                 ImGui::GetColorU32(ImGuiCol_WindowBg),
                 fmt::format("{:+.2f} m off the slice", hand.w()).c_str());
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

void draw_overlay(Sandbox& sandbox, const GrabTool& grab, const Viewport& viewport,
                  double frame_ms) {
    draw_note("timings", timings(sandbox, frame_ms), viewport, {0.0, 0.0});
    draw_note("hint", hint(sandbox, grab), viewport, {0.5, 1.0});
    if (const std::optional<Vec4>& hand = grab.hand()) {
        draw_hand(*hand, Lens(sandbox.viewpoint.camera(), viewport.aspect()), viewport);
    }
    if (!sandbox.problem.empty()) draw_problem(sandbox.problem, viewport);
}

}  // namespace choron
