#include "app/panels/dialogs.h"

#include <fmt/core.h>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_question(Sandbox& sandbox, const Question& question) {
    ui::text(question.text);
    ImGui::Spacing();
    const float width = ui::share_of_line(2);
    const bool agrees = ui::button(question.yes.c_str(), "Enter", width);
    ImGui::SameLine();
    if (ui::button("Cancel", "Escape", width) || agrees) sandbox.answer(agrees);
}

void draw_progress(Studio& studio, const Job& job) {
    ui::text("Exporting " + studio.job_file().string());
    const std::string words =
        job.done() < job.total() ? fmt::format("{} of {}", job.done(), job.total()) : "finishing";
    ImGui::ProgressBar(static_cast<float>(job.done()) / static_cast<float>(job.total()),
                       {-1.0F, 0.0F}, words.c_str());
    if (ui::button("Cancel", "Escape", ui::share_of_line(1))) studio.cancel();
}

}  // namespace

void draw_dialogs(Sandbox& sandbox, Studio& studio, const Viewport& viewport) {
    if (sandbox.question || studio.job() != nullptr) ImGui::OpenPopup("dialog");
    ImGui::SetNextWindowPos(ui::to_imgui(viewport.corner + viewport.size / 2.0), ImGuiCond_Always,
                            {0.5F, 0.5F});
    ImGui::SetNextWindowSize({ui::em(25), 0.0F});
    if (!ImGui::BeginPopupModal("dialog", nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
        return;
    ImGui::PushTextWrapPos(0.0F);
    if (sandbox.question) {
        draw_question(sandbox, *sandbox.question);
    } else if (const Job* job = studio.job()) {
        draw_progress(studio, *job);
    } else {
        ImGui::CloseCurrentPopup();
    }
    ImGui::PopTextWrapPos();
    ImGui::EndPopup();
}

}  // namespace choron
