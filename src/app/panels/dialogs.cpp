#include "app/panels/dialogs.h"

#include <fmt/core.h>

#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

void draw_question(Messages& messages, const Question& question) {
    ui::text(question.text);
    ImGui::Spacing();
    std::optional<std::size_t> chosen;
    const auto width = [](const std::string& label) {
        return std::max(ui::em(5.5F), ImGui::CalcTextSize(label.c_str()).x + ui::em(1.6F));
    };
    for (std::size_t i = 0; i < question.answers.size(); ++i) {
        const std::string& label = question.answers[i].label;
        if (ui::toggle(label.c_str(), i == 0, i == 0 ? "Enter" : "", width(label))) chosen = i;
        ImGui::SameLine();
    }
    if (ui::toggle(question.refusal.c_str(), false, "Escape", width(question.refusal)) || chosen)
        messages.answer(chosen);
}

void draw_progress(Exporter& exporter, const ExportJob& job) {
    ui::text(exporter.job_file().empty() ? "Running the scene"
                                         : "Exporting " + exporter.job_file().string());
    const std::string words = job.done() < job.total() ? job.progress() : "finishing";
    ImGui::ProgressBar(static_cast<float>(job.done()) / static_cast<float>(job.total()),
                       {-1.0F, 0.0F}, words.c_str());
    if (ui::button("Cancel", "Escape", ui::share_of_line(1))) exporter.cancel();
}

}  // namespace

void Dialogs::draw(Messages& messages, DocumentFiles& files, Exporter& exporter,
                   const Viewport& area) {
    const std::optional<Question>& question = messages.question();
    const std::optional<FileRequest>& request = files.request();
    if (!std::exchange(is_browsing_, request.has_value()) && request) browser_.open(*request);
    if (question || request || exporter.job() != nullptr) ImGui::OpenPopup("dialog");
    ImGui::SetNextWindowPos(ui::to_imgui(area.corner + area.size / 2.0), ImGuiCond_Always,
                            {0.5F, 0.5F});
    ImGui::SetNextWindowSize({ui::em(30), 0.0F});
    if (!ImGui::BeginPopupModal("dialog", nullptr,
                                ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
        return;
    ImGui::PushTextWrapPos(0.0F);
    if (question) {
        draw_question(messages, *question);
    } else if (request) {
        const std::optional<std::filesystem::path> file = browser_.draw();
        if (ui::button("Cancel", "Escape", ui::share_of_line(1)) || file) {
            is_browsing_ = false;
            files.answer(file);
        }
    } else if (const ExportJob* job = exporter.job()) {
        draw_progress(exporter, *job);
    } else {
        ImGui::CloseCurrentPopup();
    }
    ImGui::PopTextWrapPos();
    ImGui::EndPopup();
}

}  // namespace choron
