#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <string>
#include <utility>

#include "app/bodies.h"
#include "app/panels/hints.h"
#include "app/panels/imgui_versions.h"
#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"
#include "render/palette.h"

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

void offer_toys(Sandbox& sandbox, float width) {
    if (ui::button("Add", "Drops a new body in", width)) ImGui::OpenPopup("toys");
    if (!ImGui::BeginPopup("toys")) return;
    for (int i = 0; const auto& [name, shape] : kToys) {
        if (i++ % 2 != 0) ImGui::SameLine();
        if (!ui::button(name, "", ui::em(7))) continue;
        add_body(sandbox, name, shape);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void draw_entry(Sandbox& sandbox, const Body& body) {
    ImGui::PushID(body.id);
    if (ImGui::Selectable("##body", body.id == sandbox.selected)) sandbox.selected = body.id;
    ImGui::PopID();
    ui::mark(body.name);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        sandbox.viewpoint.find();

    std::string note = body.pieces.size() > 1 ? fmt::format("{} pieces", body.pieces.size()) : "";
    if (!meets_slice(sandbox, body.id)) note = body.pieces.empty() ? "erased" : "off the slice";
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2.0F;
    const float left = ImGui::GetItemRectMin().x;
    const float right =
        ImGui::GetItemRectMax().x - ImGui::CalcTextSize(note.c_str()).x - ui::em(0.6F);
    list.AddCircleFilled({left + ui::em(0.8F), middle}, ui::em(0.35F),
                         ui::ink(to_vector(body.look.colour)));
    const ImVec4 room(left, middle - ui::em(1), right - ui::em(0.4F), middle + ui::em(1));
    list.AddText(nullptr, 0.0F, {left + ui::em(1.6F), middle - ui::em(0.5F)},
                 ImGui::GetColorU32(ImGuiCol_Text), body.name.c_str(), nullptr, 0.0F, &room);
    list.AddText({right, middle - ui::em(0.5F)}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 note.c_str());
}

}  // namespace

void draw_body_list(Sandbox& sandbox, Controls& controls) {
    const std::vector<Body>& bodies = sandbox.status().state->bodies;
    const float rows = std::clamp(static_cast<float>(bodies.size()), 2.0F, 5.5F);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::kWell);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.4F), ui::em(0.4F)});
    ui::begin_padded_child("bodies",
                           {-FLT_MIN, rows * ImGui::GetTextLineHeightWithSpacing() + ui::em(0.6F)});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(bodies.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
            draw_entry(sandbox, bodies[i]);
    }
    ImGui::EndChild();

    const float width = ui::share_of_line(4);
    if (ui::toggle("Follow", sandbox.viewpoint.is_following(),
                   with_key(controls.keys(), Action::kFollow,
                            "Keeps the slice and the camera on the selected body"),
                   width))
        controls.perform(Action::kFollow);
    if (sandbox.replay) return;
    ImGui::SameLine();
    offer_toys(sandbox, width - ui::em(0.8F));
    ImGui::BeginDisabled(selected_body(sandbox) == nullptr);
    ImGui::SameLine();
    action_button(controls, "Duplicate", Action::kDuplicate, "Puts a copy beside it",
                  width + ui::em(0.8F));
    ImGui::SameLine();
    action_button(controls, "Delete", Action::kDelete, "Undo brings it back", width);
    ImGui::EndDisabled();
}

}  // namespace choron
