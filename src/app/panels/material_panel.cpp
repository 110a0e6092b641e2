#include <cmath>
#include <vector>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

const Body& choose_body(Sandbox& sandbox) {
    const std::vector<Body>& bodies = sandbox.scene().start.bodies;
    std::vector<std::string_view> names;
    std::size_t index = 0;
    for (const Body& body : bodies) {
        if (body.id == sandbox.selected) index = names.size();
        names.emplace_back(body.name);
    }
    ui::choice_row("Body", index, names);
    sandbox.selected = bodies[index].id;
    return bodies[index];
}

bool edit_tearing(double& tear_stretch) {
    bool tears = std::isfinite(tear_stretch);
    ui::row("Tears");
    bool changed = ImGui::Checkbox("##tears", &tears);
    ui::tip("The strain pattern shows where it will: red is at the limit.");
    if (changed) tear_stretch = tears ? kUsualTearStretch : Material().tear_stretch;
    if (!tears) return changed;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ui::share_of_line(1));
    changed |= ui::slider("tear", tear_stretch, {1.05, 4.0, "at %.2f times its length"});
    return changed;
}

bool edit_material(Material& material, bool is_sheet) {
    bool changed = ui::slider_row("Stiffness", material.young, {1e3, 1e8, "%.0f", true},
                                  "Young's modulus, in J/m^4. Jelly is near 50,000, and rubber "
                                  "near 1,000,000. Ctrl+click to type a value.");
    changed |= ui::slider_row("Density", material.density, {10.0, 2e4, "%.0f", true},
                              "Mass for each unit of 4D volume, in kg/m^4.");
    changed |= ui::slider_row("Poisson", material.poisson, {0.0, 0.33, "%.2f"},
                              "Poisson's ratio, which in 4D stays below 1/3. The ARAP model does "
                              "not bulge, so here it only lowers the stiffness.");
    if (is_sheet) {
        changed |= ui::slider_row(
            "Bending", material.bending, {0.01, 1e4, "%.2f", true},
            "A sheet's bending stiffness, in J/m. Cloth is near 1, and card near 1,000.");
    }
    changed |= edit_tearing(material.tear_stretch);
    return changed;
}

bool edit_look(Look& look) {
    bool changed = ui::enum_row("Pattern", look.pattern, kPatternNames);
    if (look.pattern == Pattern::kStrain) return changed;
    const bool is_melon = look.pattern == Pattern::kMelon;
    ui::row("Colours");
    changed |= ImGui::ColorEdit3(is_melon ? "rind" : "low w", look.colour.data(),
                                 ImGuiColorEditFlags_NoInputs);
    ImGui::SameLine(0, ui::em(1));
    changed |= ImGui::ColorEdit3(is_melon ? "flesh" : "high w", look.accent.data(),
                                 ImGuiColorEditFlags_NoInputs);
    return changed;
}

}  // namespace

void draw_material_panel(Sandbox& sandbox) {
    if (sandbox.scene().start.bodies.empty()) {
        ui::dim_text("There are no bodies. Add one under Scene.");
        return;
    }
    const Body& body = choose_body(sandbox);
    if (Material material = body.materials.front();
        edit_material(material, body.pieces.front().solid->is_sheet())) {
        sandbox.edit(SetMaterial{body.id, material});
    }
    if (Look look = body.look; edit_look(look)) sandbox.edit(SetLook{body.id, look});

    ImGui::Spacing();
    if (ImGui::Button("Remove this body", {ui::share_of_line(1), 0}))
        sandbox.edit(RemoveBody{body.id});
}

}  // namespace choron
