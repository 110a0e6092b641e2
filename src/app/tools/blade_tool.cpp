#include "app/tools/blade_tool.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "app/panels/widgets.h"

namespace choron {

void edit_parting(double& speed) {
    ui::slider_row("Push apart", speed, {0.0, 5.0, "%.1f m/s"},
                   "The speed at which the two sides of a cut move apart.");
}

bool BladeTool::press(const Aim& aim) {
    if (aim.modifiers.shift) return false;
    stroke = {aim.point};
    return true;
}

// The pointer has no depth of its own. Near what the camera looks at, it suits any other view.
ToolPreview BladeTool::preview(const std::optional<Aim>& aim) const {
    if (!aim || stroke.empty()) return {};
    const double distance = aim->lens.depth_of(viewpoint().camera().target);
    const auto in_world = [&](const Vec2& point) {
        return aim->pane.frame * in_slice(aim->lens.ray_through(point).at(distance));
    };
    std::vector<Vec4> path(stroke.size());
    std::ranges::transform(stroke, path.begin(), in_world);
    path.push_back(in_world(aim->point));
    return {{.strokes = {path}, .cursors = {path.back()}}};
}

void BladeTool::sketch(Sketch& sketch, const std::optional<Aim>& aim) const {
    if (aim && !cuts_all_of_w_)
        sketch.label(aim->point, fmt::format("{:.2g} m either way in w", depth()));
}

std::optional<Blade> BladeTool::blade_between(const Vec2& from, const Aim& to) const {
    return Blade::under_stroke(to.pane.frame, to.ray().origin, to.lens.ray_through(from).at(1.0),
                               to.ray().at(1.0), depth());
}

double BladeTool::depth() const {
    return cuts_all_of_w_ ? std::numeric_limits<double>::infinity()
                          : depth_ * viewpoint().scene_radius();
}

void BladeTool::edit_depth() {
    ui::check_row("Cuts", "through all of w", cuts_all_of_w_,
                  "Otherwise the blade reaches only so far either side of the slice.");
    if (cuts_all_of_w_) return;
    const double radius = viewpoint().scene_radius();
    double metres = depth();
    if (ui::slider_row("Depth in w", metres, {0.01 * radius, radius, "%.3g m", true},
                       "How far the blade reaches either side of the slice."))
        depth_ = metres / radius;
}

}  // namespace choron
