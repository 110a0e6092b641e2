#include "app/panels/material_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/panels/widgets.h"
#include "materials/valanis_landel.h"
#include "scene/material_file.h"

namespace choron {
namespace {

void choose_region(const Body& body, std::size_t& index) {
    if (index >= body.materials.size()) index = 0;
    if (body.materials.size() == 1) return;
    std::vector<std::string_view> names(body.materials.size());
    std::ranges::transform(body.materials, names.begin(), &Material::region);
    names.front() = "the rest";
    ui::choice_row("Region", index, names);
}

bool choose_preset(Material& material) {
    std::vector<std::string_view> names = preset_names();
    const auto as_here = [&](const Preset& preset) {
        Material own = preset.material;
        own.region = material.region;
        return own;
    };
    std::size_t index = std::ranges::find(presets(), material, as_here) - presets().begin();
    if (index == names.size()) names.emplace_back("its own");
    const bool changed = ui::choice_row("Made of", index, names);
    if (index < presets().size()) ui::tip(presets()[index].description);
    if (changed) material = as_here(presets()[index]);
    return changed;
}

/// A spline starts as the model that was there before, where it can.
bool choose_model(Material& material) {
    Model model = material.model;
    const bool changed = ui::enum_row("Elastic law", model, kModelNames);
    ui::tip(kModelSummaries[static_cast<std::size_t>(model)]);
    if (changed && model == Model::kSpline) {
        const std::optional<Material> converted = as_spline(material);
        material.parameters = {};
        material = converted.value_or(material);
    }
    material.model = model;
    return changed;
}

bool edit_damping(Material& material) {
    const bool changed = ui::slider_row(
        "Gooeyness", material.stiffness_damping, {0.0, 2.0, "%.3f s", true},
        "Viscosity, or Rayleigh's stiffness damping: about how long a dent takes to fill. It "
        "stills quick wobbles most.");
    return ui::slider_row("Calming", material.mass_damping, {0.0, 30.0, "%.1f /s"},
                          "Rayleigh's mass damping, which adds to the world's.") ||
           changed;
}

bool edit_tearing(double& tear_stretch) {
    bool tears = std::isfinite(tear_stretch);
    bool changed = ui::switch_row("Tears", tears,
                                  "The strain pattern shows where it will: red is at the limit.");
    if (changed) tear_stretch = tears ? kUsualTearStretch : Material().tear_stretch;
    if (!tears) return changed;
    ui::same_line_shared();
    changed |= ui::slider("tear", tear_stretch, {1.05, 4.0, "at %.2f times its length"});
    return changed;
}

bool edit_plasticity(Material& material) {
    constexpr double kUsualYieldStrain = 0.05;
    bool yields = material.yields();
    bool changed = ui::switch_row("Dents", yields,
                                  "The yield strain: stretched past this, it keeps the new shape.");
    if (changed) material.yield_strain = yields ? kUsualYieldStrain : Material().yield_strain;
    if (!yields) return changed;
    ui::same_line_shared();
    changed |=
        ui::slider("yield", material.yield_strain, {0.001, 0.5, "at a strain of %.3f", true});
    changed |= ui::slider_row("Hardening", material.hardening, {0.0, 1.0, "%.2f"},
                              "How much the strain at which it yields grows as it flows.");
    return changed;
}

bool edit_parameters(Model model, ModelParameters& parameters) {
    switch (model) {
        case Model::kSethHill:
            return ui::slider_row("Exponent", parameters.exponent, {-2.0, 3.0, "%.2f"},
                                  "0 is Hencky, 1 corotational and 2 StVK.");
        case Model::kHill: return ui::enum_row("Strain", parameters.strain, kStrainMeasureNames);
        case Model::kSts:
            return ui::slider_row("Stiffening", parameters.stiffening, {0.01, 100.0, "%.2f", true},
                                  "How much harder it gets as it stretches, like skin.");
        case Model::kMooneyRivlin:
            return ui::slider_row(
                "Pair share", parameters.pair_share, {0.0, 1.0, "%.2f"},
                "The part of its shear stiffness that resists a change of areas.");
        case Model::kOgden: {
            bool changed = false;
            for (std::size_t i = 0; i < parameters.terms.size(); ++i) {
                double& exponent = parameters.terms[i].exponent;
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

bool edit_density(Material& material, bool is_sheet) {
    return ui::slider_row("Density", material.density,
                          {10.0, 2e4, is_sheet ? "%.0f kg/m³" : "%.0f kg/m⁴", true},
                          "Mass for each unit of volume.");
}

bool edit_material(Material& material, bool is_sheet, bool is_first) {
    bool changed = edit_parameters(material.model, material.parameters);
    changed |= ui::slider_row("Stiffness", material.young,
                              {1e3, 1e8, is_sheet ? "%.0f J/m³" : "%.0f J/m⁴", true},
                              "Young's modulus. Jelly is near 50,000, and rubber "
                              "near 1,000,000. Ctrl+click to type a value.");
    changed |= edit_density(material, is_sheet);
    if (material.model != Model::kArap) {
        changed |= ui::slider_row(
            "Bulging", material.poisson, {0.0, 0.33, "%.3f"},
            "Poisson's ratio, which in 4D stays below 1/3. The higher it is, the more "
            "a body bulges when squeezed.");
    }
    if (is_sheet) {
        changed |=
            ui::slider_row("Bending", material.bending, {0.01, 1e4, "%.2f J/m", true},
                           "A sheet's bending stiffness. Cloth is near 1, and card near 1,000.");
    }
    if (is_first) changed |= edit_damping(material);
    if (!is_sheet) changed |= edit_plasticity(material);
    changed |= edit_tearing(material.tear_stretch);
    return changed;
}

bool edit_look(Look& look) {
    ui::heading("Look");
    bool changed = ui::enum_row("Finish", look.finish, kFinishNames);
    ui::tip("How it takes the light. Auto goes by its kind and its stiffness.");
    changed |= ui::enum_row("Pattern", look.pattern, kPatternNames);
    if (look.pattern == Pattern::kStrain || look.pattern == Pattern::kModel) return changed;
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

void MaterialPanel::draw(SceneEditor& editor, BodyId id) {
    if (editor.set_up().find(id) == nullptr)
        return ui::paragraph("Select a body, to see what it is made of.");
    const Body& body = editor.set_up().body(id);
    if (body.pieces.empty()) return;

    choose_region(body, region_);
    Material material = body.materials[region_];
    const bool is_sheet = body.pieces.front().solid->is_sheet();
    bool changed = false;
    if (!is_sheet && body.kind == Kind::kSoft) {
        changed |= choose_preset(material);
        if (choose_model(material)) {
            changed = true;
            curves_.is_open |= material.model == Model::kSpline;
        }
        ui::check_row("Plot", "force against stretch", curves_.is_open, "");
        changed |= curves_.draw(material);
    }
    if (body.kind == Kind::kSoft) changed |= edit_material(material, is_sheet, region_ == 0);
    if (body.kind == Kind::kRigid) changed |= edit_density(material, is_sheet);
    if (changed && (material.model != Model::kSpline || !spline_fault(material)))
        editor.submit("material", [id, index = region_, material](Transaction& edit) {
            set_material(edit, id, index, material);
        });
    if (Look look = body.look; edit_look(look))
        editor.submit("look", [id, look](Transaction& edit) { set_look(edit, id, look); });
}

}  // namespace choron
