#include "app/panels/overlay.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImGuiWindowFlags kNoteFlags =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
    ImGuiWindowFlags_NoFocusOnAppearing;

/// Places the next window inside the viewport. `side` runs from (0, 0), the top left, to (1, 1).
void place_note(const Viewport& viewport, const Vec2& side) {
    const Vec2 margin = Vec2::Constant(ui::em(0.7F));
    const Vec2 at = viewport.corner + margin + side.cwiseProduct(viewport.size - 2.0 * margin);
    ImGui::SetNextWindowPos(ui::to_imgui(at), ImGuiCond_Always, ui::to_imgui(side));
}

void draw_note(const std::string& words, const Viewport& viewport) {
    const float widest = static_cast<float>(viewport.size.x()) - ui::em(2.8F);
    const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, widest);
    place_note(viewport, {0.5, 1.0});
    ImGui::SetNextWindowSize({size.x + ui::em(1.4F), size.y + ui::em(0.8F)});
    ImGui::SetNextWindowBgAlpha(0.86F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.7F), ui::em(0.4F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin("hint", nullptr, kNoteFlags | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(widest + ui::em(0.7F));
    ui::text(words);
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleVar(2);
}

/// Returns whether it is to be cancelled.
bool draw_work(const std::string& words, const WorkStage& stage, const Viewport& viewport,
               bool can_cancel = true) {
    if (stage.name.empty()) return false;
    place_note(viewport, {0.5, 0.85});
    ImGui::Begin("work", nullptr, kNoteFlags | (can_cancel ? 0 : ImGuiWindowFlags_NoInputs));
    if (!words.empty()) ui::text(words);
    ImGui::ProgressBar(static_cast<float>(stage.part_done), {ui::em(16), 0.0F}, stage.name.c_str());
    if (can_cancel) ImGui::SameLine();
    const bool is_cancelled = can_cancel && ui::button("Cancel", "");
    ImGui::End();
    return is_cancelled;
}

void draw_problem(Messages& messages, const Viewport& viewport) {
    place_note(viewport, {0.5, 0.1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(104, 34, 40, 255));
    ImGui::Begin("problem", nullptr, kNoteFlags);
    ImGui::PushTextWrapPos(std::min(ui::em(36), 0.85F * static_cast<float>(viewport.size.x())));
    ui::text(messages.problem());
    ImGui::PopTextWrapPos();
    if (ui::button("Dismiss", "Key: Escape")) messages.dismiss();
    ImGui::End();
    ImGui::PopStyleColor();
}

}  // namespace

void draw_overlay(const ToolContext& context, Messages& messages, const std::string& hint,
                  const Viewport& viewport) {
    if (!hint.empty() && viewport.size.minCoeff() > ui::em(12)) draw_note(hint, viewport);
    Loader& loader = context.files.loader();
    const Replay* replay = context.sessions.replay();
    if (loader.is_busy()) {
        const std::string name = std::filesystem::path(loader.source()).filename().string();
        if (draw_work("Loading " + name, loader.stage(), viewport)) loader.cancel();
    } else if (context.editor.is_busy()) {
        if (draw_work("", context.editor.stage(), viewport)) context.editor.cancel();
    } else if (replay != nullptr && replay->editing().is_busy()) {
        draw_work("", replay->editing().stage(), viewport, false);
    }
    if (!messages.problem().empty()) draw_problem(messages, viewport);
}

}  // namespace choron
