#include <cmath>

#include "app/panels/sidebar.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

bool edit_forces(Settings& settings) {
    bool changed = ui::slider_row("Gravity y", settings.gravity.y(), {-30.0, 30.0, "%.2f m/s²"},
                                  "Down is negative. Ctrl+click to type a value.");
    changed |= ui::slider_row("Gravity w", settings.gravity.w(), {-30.0, 30.0, "%.2f m/s²"},
                              "Pulls bodies out of the slice, as if the floor sloped in w.");
    changed |= ui::slider_row("Damping", settings.damping, {0.0, 30.0, "%.1f /s"},
                              "Calms wobbling. It never slows a fall or a spin.");
    return changed;
}

bool edit_floor(Settings& settings, double usual_height) {
    bool has_floor = settings.floor.has_value();
    ui::row("Floor");
    bool changed = ImGui::Checkbox("##floor", &has_floor);
    if (changed) settings.floor = has_floor ? std::optional(usual_height) : std::nullopt;
    changed |= ui::slider_row("Friction", settings.friction, {0.0, 2.0, "%.2f"},
                              "Coulomb's coefficient, for bodies that have none of their own.");
    return changed;
}

bool edit_contact(Settings& settings) {
    ui::row("Contact");
    bool changed = ImGui::Checkbox("##contact", &settings.contact);
    ui::tip("Without it, bodies pass through each other and themselves.");

    bool has_walls = settings.walls.has_value();
    ui::row("Walls");
    if (ImGui::Checkbox("##walls", &has_walls)) {
        const Vec4 half(3.0, 20.0, 3.0, 1.0);
        settings.walls = has_walls ? std::optional(Box{-half, half}) : std::nullopt;
        changed = true;
    }
    ui::tip("They keep bodies within reach, and near the slice.");
    if (!settings.walls) return changed;

    Box& room = *settings.walls;
    for (const auto& [label, axis] :
         {std::pair("Room in x", 0), {"Room in z", 2}, {"Room in w", 3}}) {
        double width = room.size()[axis];
        if (!ui::slider_row(label, width, {0.5, 30.0, "%.1f m", true}, "From wall to wall."))
            continue;
        const double middle = room.centre()[axis];
        room.min[axis] = middle - width / 2.0;
        room.max[axis] = middle + width / 2.0;
        changed = true;
    }
    return changed;
}

bool edit_solver(Settings& settings) {
    double iterations = settings.iterations;
    bool changed = ui::slider_row("Iterations", iterations, {1.0, 50.0, "%.0f"},
                                  "In each step. More are slower, and closer to the exact answer.");
    settings.iterations = static_cast<int>(std::lround(iterations));

    double rate = 1.0 / settings.time_step;
    if (ui::slider_row("Step rate", rate, {30.0, 480.0, "%.0f /s", true},
                       "Steps for each simulated second. Shorter steps wobble for longer.")) {
        settings.time_step = 1.0 / rate;
        changed = true;
    }
    changed |= ui::enum_row("Solver", settings.solver, kSolverNames);
    return changed;
}

}  // namespace

void draw_world_panel(Sandbox& sandbox) {
    Settings settings = sandbox.scene().start.settings;
    bool changed = edit_forces(settings);
    changed |= edit_floor(settings, sandbox.floor_height());
    changed |= edit_contact(settings);
    changed |= edit_solver(settings);
    if (changed) sandbox.edit(SetSettings{settings});
}

}  // namespace choron
