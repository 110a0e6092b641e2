#include <fmt/core.h>

#include <algorithm>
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

bool edit_parameters(Model model, ModelParameters& more) {
    switch (model) {
        case Model::kSethHill:
            return ui::slider_row("Exponent", more.exponent, {-2.0, 3.0, "%.2f"},
                                  "0 is Hencky, 1 corotational and 2 StVK.");
        case Model::kHill: return ui::enum_row("Strain", more.strain, kStrainMeasureNames);
        case Model::kSts:
            return ui::slider_row("Stiffening", more.stiffening, {0.01, 100.0, "%.2f", true},
                                  "How much harder it gets as it stretches, like skin.");
        case Model::kMooneyRivlin:
            return ui::slider_row(
                "Pair share", more.pair_share, {0.0, 1.0, "%.2f"},
                "The part of its shear stiffness that resists a change of areas.");
        case Model::kOgden: {
            bool changed = false;
            for (std::size_t i = 0; i < more.terms.size(); ++i) {
                double& exponent = more.terms[i].exponent;
                changed |= ui::slider_row(
                    fmt::format("Exponent {}", i + 1).c_str(), exponent, {-10.0, 10.0, "%.2f"},
                    "Of one of its terms. A high one stiffens it when stretched.");
                exponent = std::copysign(std::max(std::abs(exponent), 0.01), exponent);
            }
            return changed;
        }
        default: return false;
    }
}

bool edit_material(Material& material, bool is_sheet) {
    bool changed = !is_sheet && ui::enum_row("Model", material.model, kModelNames);
    changed |= edit_parameters(material.model, material.parameters);
    changed |= ui::slider_row("Stiffness", material.young, {1e3, 1e8, "%.0f", true},
                              "Young's modulus, in J/m^4. Jelly is near 50,000, and rubber "
                              "near 1,000,000. Ctrl+click to type a value.");
    changed |= ui::slider_row("Density", material.density, {10.0, 2e4, "%.0f", true},
                              "Mass for each unit of 4D volume, in kg/m^4.");
    changed |=
        ui::slider_row("Poisson", material.poisson, {0.0, 0.33, "%.2f"},
                       "Poisson's ratio, which in 4D stays below 1/3. The higher it is, the more "
                       "a body bulges when squeezed. ARAP never does.");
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
