#include <filesystem>
#include <string>
#include <utility>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"
#include "formats/mesh_file.h"
#include "scene/load.h"

namespace choron {
namespace {

/// Names, and shape tables for bodies about a metre across.
constexpr std::array<std::pair<const char*, std::string_view>, 16> kToys{{
    {"tesseract", R"({ type = "box", size = [0.8, 0.8, 0.8, 0.8], cells = [3, 3, 3, 3] })"},
    {"ball", R"({ type = "ball", radius = 0.5, elements = 4000 })"},
    {"duoprism", R"({ type = "duoprism", sides = [6, 5], radii = [0.5, 0.45], elements = 2000 })"},
    {"5-cell", R"({ type = "polytope", name = "5-cell", edge = 1.3, elements = 1500 })"},
    {"16-cell", R"({ type = "polytope", name = "16-cell", edge = 1.0, elements = 1500 })"},
    {"24-cell", R"({ type = "polytope", name = "24-cell", edge = 0.6, elements = 2000 })"},
    {"120-cell", R"({ type = "polytope", name = "120-cell", edge = 0.15, elements = 4500 })"},
    {"600-cell", R"({ type = "polytope", name = "600-cell", edge = 0.35, elements = 3000 })"},
    {"spherinder", R"({ type = "spherinder", radius = 0.45, elements = 4000 })"},
    {"cubinder", R"({ type = "cubinder", radius = 0.4, elements = 4000 })"},
    {"duocylinder", R"({ type = "duocylinder", radii = [0.45, 0.45], elements = 6000 })"},
    {"spheritorus", R"({ type = "spheritorus", ring = 0.45, radius = 0.22, elements = 4000 })"},
    {"tiger", R"({ type = "tiger", rings = [0.4, 0.4], elements = 10000 })"},
    {"hollow ball", R"({ type = "hollow-ball", elements = 5000 })"},
    {"noodle",
     R"({ type = "noodle", radius = 0.13, path = [[-0.8, 0, 0, 0], [-0.3, 0.1, 0.25, 0], )"
     R"([0.3, 0, -0.1, 0], [0.8, 0.2, 0.1, 0]] })"},
    {"snowman", R"({ type = "implicit", parts = [{ radius = 0.4 }, )"
                R"({ centre = [0, 0.55, 0, 0], radius = 0.25 }], blend = 0.1, elements = 4000 })"},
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
    const float width = ui::share_of_line(3);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (std::size_t i = 0; i < kToys.size(); ++i) {
        const auto& [name, shape] = kToys[i];
        if (i % 3 != 0) ImGui::SameLine();
        if (ImGui::Button(name, {width, 0})) sandbox.add_body(name, shape);
    }
    ImGui::PopStyleVar();
}

}  // namespace

void ScenePanel::draw(Sandbox& sandbox, Quality& quality) {
    choose_built_in(sandbox);

    ui::row("Open file");
    const float button = ui::em(4.2F);
    ImGui::SetNextItemWidth(-button - ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::InputTextWithHint("##path", "path", path_.data(), path_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue) &&
        path_[0] != '\0') {
        sandbox.load(path_.data());
    }
    ui::tip("A scene, a 3D or 4D mesh, or a recording. You can also drop one on the window.");
    ImGui::SameLine();
    if (ImGui::Button("Browse", {button, 0.0F})) browser_.open();
    if (const auto file = browser_.draw()) sandbox.load(*file);

    constexpr std::array<std::string_view, 2> kQualityNames{"fast", "fine"};
    ui::enum_row("Picture", quality, kQualityNames);
    if (sandbox.replay) return;

    // A file that was refused may be wanted with other options.
    const std::string& source =
        sandbox.problem.empty() ? sandbox.scene().source : sandbox.loader.source();
    if (is_mesh_file(source)) {
        ui::heading("This mesh file");
        has_new_import_ |= draw_import_panel(sandbox.import);
        if (has_new_import_ && !ImGui::IsAnyItemActive() && !sandbox.is_loading()) {
            has_new_import_ = false;
            source == sandbox.scene().source ? sandbox.reload() : sandbox.load(source);
        }
    }
    offer_toys(sandbox);
}

}  // namespace choron
