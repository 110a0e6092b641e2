#include <array>
#include <cmath>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"
#include "formats/mesh_file.h"

namespace choron {
namespace {

void draw_lift(Lift& lift) {
    ui::enum_row("If it is 3D", lift.kind, Lift::kKindNames);
    if (lift.kind == Lift::Kind::kInflate) {
        ui::slider_row("Fullness", lift.fullness, {0.2, 3.0, "%.2f"},
                       "At 1, a 3D ball becomes a 4D one");
    } else if (lift.kind == Lift::Kind::kRevolve) {
        ui::slider_row(
            "Radius", lift.radius, {0.0, 2.0, "%.2f m"},
            "From the model's middle to the plane that it goes round. At 0 one half is spun.");
    } else {
        double depth = lift.depth.value_or(0.0);
        if (ui::slider_row("Depth", depth, {0.0, 3.0, depth == 0.0 ? "to suit" : "%.2f m"},
                           "Along w"))
            lift.depth = depth < 0.01 ? std::nullopt : std::optional(depth);
        ui::slider_row("Taper", lift.taper, {0.1, 10.0, "%.2f", true},
                       "Its size at the far end in w, over that at the near one");
        ui::slider_row("Twist", lift.twist, {-180.0, 180.0, "%.0f°"},
                       "About its upright axis, from one end in w to the other");
    }
}

bool edit_import(ImportOptions& options) {
    const ImportOptions before = options;
    draw_lift(options.lift);
    double elements = options.elements.value_or(kUsualBudget);
    if (ui::slider_row("Elements", elements, {500.0, 200'000.0, "%.0f", true},
                       "About how many are simulated. The surface keeps all its detail."))
        options.elements = static_cast<int>(std::lround(elements));
    ui::check("Z is up", options.has_z_up, "As in most STL and CAD files");
    ImGui::SameLine();
    ui::check("Merge overlaps", options.merges,
              "Takes all that a self-intersecting surface encloses");
    return options != before;
}

}  // namespace

void ImportPanel::draw(Sandbox& sandbox) {
    // A file that was refused may be wanted with other options.
    const std::string source =
        sandbox.problem.empty() ? sandbox.scene().source : sandbox.loader.source();
    if (!is_mesh_file(source)) return;
    ui::heading("This mesh file");
    has_change_ |= edit_import(sandbox.import);
    if (has_change_ && !ImGui::IsAnyItemActive() && !sandbox.is_loading()) {
        has_change_ = false;
        source == sandbox.scene().source ? sandbox.reload() : sandbox.load(source);
    }
}

}  // namespace choron
