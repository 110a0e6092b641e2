#include <array>
#include <cmath>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"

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

}  // namespace

bool draw_import_panel(ImportOptions& options) {
    const ImportOptions before = options;
    draw_lift(options.lift);
    double elements = options.elements.value_or(kUsualBudget);
    if (ui::slider_row("Elements", elements, {500.0, 200'000.0, "%.0f", true},
                       "About how many are simulated. The surface keeps all its detail."))
        options.elements = static_cast<int>(std::lround(elements));
    ImGui::Checkbox("Z is up", &options.has_z_up);
    ui::tip("As in most STL and CAD files");
    ImGui::SameLine();
    ImGui::Checkbox("Merge overlaps", &options.merges);
    ui::tip("Takes all that a self-intersecting surface encloses");
    return options != before;
}

}  // namespace choron
