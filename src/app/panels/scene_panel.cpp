#include <filesystem>
#include <string>
#include <utility>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"
#include "scene/load.h"

namespace choron {
namespace {

/// Names, and shape tables for bodies about a metre across.
constexpr std::array<std::pair<const char*, std::string_view>, 8> kToys{{
    {"tesseract", R"({ type = "box", size = [0.8, 0.8, 0.8, 0.8], cells = [3, 3, 3, 3] })"},
    {"ball", R"({ type = "ball", radius = 0.5, elements = 4000 })"},
    {"duoprism", R"({ type = "duoprism", sides = [6, 5], radii = [0.5, 0.45], elements = 2000 })"},
    {"5-cell", R"({ type = "polytope", name = "5-cell", edge = 1.3, elements = 1500 })"},
    {"16-cell", R"({ type = "polytope", name = "16-cell", edge = 1.0, elements = 1500 })"},
    {"24-cell", R"({ type = "polytope", name = "24-cell", edge = 0.6, elements = 2000 })"},
    {"120-cell", R"({ type = "polytope", name = "120-cell", edge = 0.15, elements = 4500 })"},
    {"600-cell", R"({ type = "polytope", name = "600-cell", edge = 0.35, elements = 3000 })"},
}};

void choose_built_in(Sandbox& sandbox) {
    ui::row("Scene");
    const std::string shown = std::filesystem::path(sandbox.scene().source).filename().string();
    if (!ImGui::BeginCombo("##scene", shown.c_str())) return;
    for (const std::string_view name : built_in_scene_names()) {
        if (ImGui::Selectable(std::string(name).c_str(), name == shown))
            sandbox.load(std::string(name));
        if (ImGui::IsItemHovered()) ui::tip(built_in_scene_description(name));
    }
    ImGui::EndCombo();
}

void offer_toys(Sandbox& sandbox) {
    ui::heading("Add a body");
    const float width = ui::share_of_line(4);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (std::size_t i = 0; i < kToys.size(); ++i) {
        const auto& [name, shape] = kToys[i];
        if (i % 4 != 0) ImGui::SameLine();
        if (ImGui::Button(name, {width, 0})) sandbox.add_body(name, shape);
    }
    ImGui::PopStyleVar();
}

}  // namespace

void ScenePanel::draw(Sandbox& sandbox, Quality& quality) {
    choose_built_in(sandbox);

    ui::row("Open file");
    if (ImGui::InputTextWithHint("##path", "path, then Enter", path_.data(), path_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue) &&
        path_[0] != '\0') {
        sandbox.load(path_.data());
    }
    ui::tip(
        "A scene (.toml), a convex 4D solid (.off) or a recording (.chrec). You can also drop one "
        "on the window.");

    constexpr std::array<std::string_view, 2> kQualityNames{"fast", "fine"};
    ui::enum_row("Picture", quality, kQualityNames);
    if (!sandbox.replay) offer_toys(sandbox);
}

}  // namespace choron
