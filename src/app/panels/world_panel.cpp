#include "app/panels/world_panel.h"

#include <cmath>

#include "app/panels/fields.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

bool edit_forces(Settings& settings) {
    bool changed = ui::slider_row("Gravity y", settings.gravity.y(), {-30.0, 30.0, "%.2f m/s²"},
                                  "Down is negative. Ctrl+click to type a value.");
    changed |= ui::slider_row("Gravity w", settings.gravity.w(), {-30.0, 30.0, "%.2f m/s²"},
                              "Pulls bodies out of the slice, as if the floor sloped in w.");
    changed |= ui::slider_row("Calming", settings.damping, {0.0, 30.0, "%.1f /s"},
                              "Damping, which calms wobbling. It never slows a fall or a spin.");
    return changed;
}

bool edit_floor(Settings& settings) {
    bool has_floor = settings.floor.has_value();
    bool changed = ui::switch_row("Floor", has_floor, "");
    if (changed) settings.floor = has_floor ? std::optional(0.0) : std::nullopt;
    if (settings.floor) {
        ui::same_line_shared();
        changed |= ui::number("Floor's height", *settings.floor, {0.01, "at y = %.4g m"});
    }
    changed |= ui::slider_row("Friction", settings.friction, {0.0, 2.0, "%.2f"},
                              "Coulomb's coefficient, for bodies that have none of their own.");
    return changed;
}

bool edit_contact(Settings& settings) {
    bool changed =
        ui::switch_row("Collisions", settings.contact,
                       "Contact. Without it, bodies pass through each other and themselves.");
    bool has_walls = settings.walls.has_value();
    if (ui::switch_row("Walls", has_walls, "They keep bodies within reach, and near the slice.")) {
        const Vec4 half(3.0, 20.0, 3.0, 1.0);
        settings.walls = has_walls ? std::optional(Box{-half, half}) : std::nullopt;
        changed = true;
    }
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
    bool changed = ui::slider_row(
        "Effort", iterations, {1.0, 50.0, "%.0f rounds"},
        "The solver's iterations in each step. More are slower, and closer to the exact answer.");
    settings.iterations = static_cast<int>(std::lround(iterations));

    double rate = 1.0 / settings.time_step;
    if (ui::slider_row("Step rate", rate, {30.0, 480.0, "%.0f /s", true},
                       "Steps for each simulated second. Shorter steps wobble for longer.")) {
        settings.time_step = 1.0 / rate;
        changed = true;
    }
    changed |= ui::enum_row("Method", settings.solver, kSolverNames);
    ui::tip(
        "The solver. Projective Dynamics is the fast one, and gpu runs it on the graphics card, "
        "which suits large bodies. The other two are slow, and check it.");
    return changed;
}

}  // namespace

void draw_world_panel(SceneEditor& editor) {
    Settings settings = editor.set_up().scene.start.settings;
    bool changed = edit_forces(settings);
    changed |= edit_floor(settings);
    changed |= edit_contact(settings);
    changed |= edit_solver(settings);
    if (changed)
        editor.submit("world", [settings](Transaction& edit) { set_settings(edit, settings); });
}

}  // namespace choron
