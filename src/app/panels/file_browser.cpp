#include "app/panels/file_browser.h"

#include <algorithm>
#include <utility>

#include "app/panels/widgets.h"
#include "base/files.h"
#include "formats/mesh_file.h"
#include "recording/recording_file.h"

namespace choron {

void FileBrowser::open(const FileRequest& request) {
    purpose_ = request.purpose;
    enter(request.suggestion.has_parent_path() ? request.suggestion.parent_path() : folder_);
    suggest(request.suggestion.filename().string());
}

void FileBrowser::suggest(const std::string& name) {
    typed_ = {};
    name.copy(typed_.data(), typed_.size() - 1);
    takes_keys_ = true;
}

// A TetGen mesh is listed once, by its .node file.
bool FileBrowser::suits(const std::filesystem::path& file) const {
    const std::string ending = ending_of(file);
    if (ending == ".toml") return purpose_ != FileRequest::Purpose::kModel;
    if (is_recording_file(file)) return purpose_ == FileRequest::Purpose::kOpen;
    return purpose_ != FileRequest::Purpose::kSave && is_mesh_file(file) && ending != ".ele";
}

void FileBrowser::enter(const std::filesystem::path& folder) {
    std::error_code fault;
    folder_ = std::filesystem::weakly_canonical(folder, fault);
    entries_.clear();
    for (std::filesystem::directory_iterator entry(folder_, fault), end; entry != end;
         entry.increment(fault)) {
        std::error_code unreadable;
        const bool is_file = !entry->is_directory(unreadable);
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.') && (!is_file || suits(name)))
            entries_.push_back({is_file, name});
    }
    problem_ = fault ? fault.message() : "";
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair(entry.is_file, lowercase(entry.name));
    });
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, ".."});
}

std::optional<std::filesystem::path> FileBrowser::list_entries() {
    std::optional<std::filesystem::path> picked;
    const float height =
        std::clamp(ImGui::GetIO().DisplaySize.y - ui::em(10), ui::em(2), ui::em(20));
    ImGui::BeginChild("entries", {0.0F, height}, true);
    for (int i = 0; const auto& [is_file, name] : entries_) {
        ImGui::PushID(i++);
        if (ImGui::Selectable("##entry", false, ImGuiSelectableFlags_DontClosePopups)) {
            if (is_file && purpose_ == FileRequest::Purpose::kSave) {
                suggest(name);
            } else {
                picked = folder_ / name;
            }
        }
        ImGui::PopID();
        ui::mark(name);
        ImGui::SameLine();
        is_file ? ui::text(name) : ui::dim_text(name + "/");
    }
    if (!problem_.empty()) ui::paragraph(problem_);
    ImGui::EndChild();
    return picked;
}

std::optional<std::filesystem::path> FileBrowser::draw() {
    constexpr std::array kTitles{"Open a scene, a mesh or a recording", "Add a 3D or 4D model",
                                 "Save the scene"};
    ui::text(kTitles[static_cast<std::size_t>(purpose_)]);
    ui::paragraph(folder_.string());
    std::optional<std::filesystem::path> picked = list_entries();

    if (std::exchange(takes_keys_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1.0F);
    bool is_entered = ImGui::InputTextWithHint(
        "##name", "a name or a path", typed_.data(), typed_.size(),
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui::mark("File name");
    const bool saves = purpose_ == FileRequest::Purpose::kSave;
    is_entered |= ui::button(saves ? "Save it" : "Open it", "Enter", ui::share_of_line(2));
    ImGui::SameLine();
    if (is_entered && typed_[0] != '\0') picked = folder_ / typed_.data();

    if (std::error_code unreadable; !picked || !std::filesystem::is_directory(*picked, unreadable))
        return picked;
    enter(*picked);
    if (is_entered) suggest("");
    return std::nullopt;
}

}  // namespace choron
