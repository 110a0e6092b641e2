#include "app/panels/file_browser.h"

#include <algorithm>

#include "app/panels/imgui_versions.h"
#include "app/panels/widgets.h"
#include "base/files.h"
#include "formats/mesh_file.h"
#include "recording/recording_file.h"

namespace choron {
namespace {

constexpr const char* kBrowserTitle = "Open a scene, a mesh or a recording";

/// A TetGen mesh is listed once, by its .node file.
bool can_be_opened(const std::filesystem::path& file) {
    const std::string ending = ending_of(file);
    return (is_mesh_file(file) && ending != ".ele") || ending == ".toml" ||
           is_recording_file(file.string());
}

}  // namespace

void FileBrowser::open() {
    enter(folder_);
    ImGui::OpenPopup(kBrowserTitle);
}

void FileBrowser::enter(const std::filesystem::path& folder) {
    std::error_code fault;
    folder_ = std::filesystem::weakly_canonical(folder, fault);
    typed_ = {};
    (folder_ / "").string().copy(typed_.data(), typed_.size() - 1);

    entries_.clear();
    for (std::filesystem::directory_iterator entry(folder_, fault), end; entry != end;
         entry.increment(fault)) {
        std::error_code unreadable;
        const bool is_file = !entry->is_directory(unreadable);
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.') && (!is_file || can_be_opened(name)))
            entries_.push_back({is_file, name});
    }
    problem_ = fault ? fault.message() : "";
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair(entry.is_file, lowercase(entry.name));
    });
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, ".."});
}

std::optional<std::string> FileBrowser::choose(const std::filesystem::path& path) {
    if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable))
        return path.string();
    enter(path);
    return std::nullopt;
}

std::optional<std::string> FileBrowser::draw() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({ui::em(32), std::min(ui::em(30), screen.y)});
    if (!ImGui::BeginPopupModal(kBrowserTitle, nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return std::nullopt;

    std::optional<std::filesystem::path> picked;
    ImGui::SetNextItemWidth(-1.0F);
    if (ImGui::InputText("##folder", typed_.data(), typed_.size(),
                         ImGuiInputTextFlags_EnterReturnsTrue))
        picked = folder_ / typed_.data();
    ui::mark("folder");
    ImGui::BeginChild("entries", {0.0F, -ImGui::GetFrameHeightWithSpacing()}, true);
    for (int i = 0; const auto& [is_file, name] : entries_) {
        ImGui::PushID(i++);
        if (ImGui::Selectable("##entry", false, ImGuiSelectableFlags_DontClosePopups))
            picked = folder_ / name;
        ImGui::PopID();
        ui::mark(name);
        ImGui::SameLine();
        is_file ? ui::text(name) : ui::dim_text(name + "/");
    }
    if (!problem_.empty()) ui::paragraph(problem_);
    ImGui::EndChild();

    std::optional<std::string> file = picked ? choose(*picked) : std::nullopt;
    const bool is_dismissed = ui::was_pressed(ImGuiKey_Escape);
    if (ui::button("Cancel", "Escape", ui::share_of_line(1)) || is_dismissed || file)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return file;
}

}  // namespace choron
