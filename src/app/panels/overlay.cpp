#include "app/panels/overlay.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "app/panels/hints.h"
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

void draw_loading(Loader& loader, const Viewport& viewport) {
    place_note(viewport, {0.5, 0.85});
    ImGui::Begin("loading", nullptr, kNoteFlags);
    ui::text("Loading " + std::filesystem::path(loader.source()).filename().string());
    const WorkStage stage = loader.stage();
    ImGui::ProgressBar(static_cast<float>(stage.part_done), {ui::em(16), 0.0F}, stage.name.c_str());
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) loader.cancel();
    ImGui::End();
}

void draw_finding_modes(const WorkStage& stage, const Viewport& viewport) {
    if (stage.name.empty()) return;
    place_note(viewport, {0.5, 0.85});
    ImGui::Begin("modes", nullptr, kNoteFlags | ImGuiWindowFlags_NoInputs);
    ImGui::ProgressBar(static_cast<float>(stage.part_done), {ui::em(16), 0.0F}, stage.name.c_str());
    ImGui::End();
}

void draw_problem(std::string& problem, const Viewport& viewport) {
    place_note(viewport, {0.5, 0.1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(104, 34, 40, 255));
    ImGui::Begin("problem", nullptr, kNoteFlags);
    ImGui::PushTextWrapPos(std::min(ui::em(36), 0.85F * static_cast<float>(viewport.size.x())));
    ui::text(problem);
    ImGui::PopTextWrapPos();
    if (ui::button("Dismiss", "Key: Escape")) problem.clear();
    ImGui::End();
    ImGui::PopStyleColor();
}

}  // namespace

void draw_overlay(Sandbox& sandbox, Controls& controls, const Viewport& viewport) {
    const bool has_news = !sandbox.news().empty() && !controls.tools().grab.hand();
    if (controls.page == Page::kNone && viewport.size.minCoeff() > ui::em(12))
        draw_note(has_news ? std::string(sandbox.news()) : hint_for(sandbox, controls), viewport);
    if (sandbox.is_loading()) draw_loading(sandbox.loader, viewport);
    if (sandbox.replay && sandbox.replay->editing().is_busy())
        draw_finding_modes(sandbox.replay->editing().stage(), viewport);
    if (!sandbox.problem.empty()) draw_problem(sandbox.problem, viewport);
}

}  // namespace choron
