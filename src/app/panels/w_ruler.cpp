#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/depth_range.h"
#include "app/panels/bearings.h"
#include "app/panels/widgets.h"
#include "render/bearings.h"
#include "render/palette.h"

namespace choron {
namespace {

/// Levels against heights on the screen.
struct UprightScale {
    double y_of(double level) const {
        return area.corner.y() +
               area.size.y() * std::clamp((high - level) / (high - low), 0.0, 1.0);
    }
    double level_at(double y) const {
        return high - (high - low) * std::clamp((y - area.corner.y()) / area.size.y(), 0.0, 1.0);
    }
    double right() const { return area.corner.x() + area.size.x(); }

    Viewport area;
    double low;
    double high;
};

void draw_levels(ImDrawList& list, const UprightScale& scale, double slice_y) {
    const double spacing =
        tick_spacing((scale.high - scale.low) * ui::em(13) / scale.area.size.y());
    for (const double level : ticks_between(scale.low, scale.high, spacing)) {
        const double y = scale.y_of(level);
        list.AddLine(ui::to_imgui({scale.area.corner.x(), y}), ui::to_imgui({scale.right(), y}),
                     IM_COL32(255, 255, 255, level == 0.0 ? 70 : 22));
        if (std::abs(y - slice_y) < ui::em(1.1F)) continue;
        ui::centred_text(list, {scale.area.corner.x() - ui::em(1.5F), y},
                         ImGui::GetColorU32(ImGuiCol_TextDisabled), fmt::format("{:.3g}", level));
    }
}

/// Returns the body whose bar is under the pointer.
const Body* draw_extents(ImDrawList& list, const UprightScale& scale,
                         const std::vector<Body>& bodies, const Selection& selection,
                         const std::vector<DepthRange>& ranges) {
    const double lane = std::min<double>(
        ui::em(1.1F), scale.area.size.x() / (static_cast<double>(bodies.size()) + 0.5));
    const double first = scale.area.corner.x() +
                         (scale.area.size.x() - lane * static_cast<double>(bodies.size())) / 2.0;
    const Body* pointed = nullptr;
    for (const DepthRange& range : ranges) {
        const auto body = std::ranges::find(bodies, range.body, &Body::id);
        if (body == bodies.end() || body->is_half_space) continue;
        const double x = first + lane * static_cast<double>(body - bodies.begin());
        const ImVec2 from = ui::to_imgui({x + 0.15 * lane, scale.y_of(range.high) - 1.0});
        const ImVec2 to = ui::to_imgui({x + 0.85 * lane, scale.y_of(range.low) + 1.0});
        list.AddRectFilled(from, to, ui::pale_ink(to_vector(body->look.colour)), ui::em(0.2F));
        if (selection.has(body->id))
            list.AddRect(from, to, IM_COL32_WHITE, ui::em(0.2F), 0, ui::em(0.1F));
        if (ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(from, to)) pointed = &*body;
    }
    return pointed;
}

void draw_slices(ImDrawList& list, const UprightScale& scale, double level,
                 const std::vector<Pane>& panes) {
    const double left = scale.area.corner.x();
    const auto line = [&](double y, float width) {
        list.AddLine(ui::to_imgui({left - ui::em(0.2F), y}), ui::to_imgui({scale.right(), y}),
                     ui::kGold, width);
    };
    for (const Pane& pane : panes) line(scale.y_of(level + pane.offset), 1.0F);

    const double y = scale.y_of(level);
    const Vec2 middle(left - ui::em(1.55F), y);
    const Vec2 half(ui::em(1.45F), ui::em(0.62F));
    line(y, ui::em(0.14F));
    list.AddRectFilled(ui::to_imgui(middle - half), ui::to_imgui(middle + half), ui::kGold,
                       ui::em(0.3F));
    const int decimals = std::abs(level) < 10.0 ? 2 : (std::abs(level) < 100.0 ? 1 : 0);
    ui::centred_text(list, middle, ui::kWell,
                     fmt::format("{:.{}f}", std::abs(level) < 0.005 ? 0.0 : level, decimals));
}

}  // namespace

void WRuler::draw(const Session& session, Viewer& viewer, Selection& selection, const Vec2& size) {
    Viewpoint& viewpoint = viewer.viewpoint;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 corner = ui::from_imgui(ImGui::GetCursorScreenPos());
    ImGui::InvisibleButton("ruler", ui::to_imgui(size.cwiseMax(1.0)));
    ui::mark("ruler");

    // It grows at once to take in a body that flies off. It shrinks only when it is far too long,
    // and holds still under the pointer.
    const std::vector<DepthRange> ranges = depth_ranges_of(session.snapshot(), viewpoint);
    double low = viewpoint.level();
    double high = low;
    for (const DepthRange& range : ranges) {
        low = std::min(low, range.low);
        high = std::max(high, range.high);
    }
    const double length =
        std::max({high - low, 0.3 * viewpoint.scene_radius(), 1e-6 * std::abs(high)});
    if (!ImGui::IsItemActive()) {
        if (high_ == low_ || high_ - low_ > 5.0 * length) {
            low_ = (low + high) / 2.0 - length;
            high_ = (low + high) / 2.0 + length;
        }
        low_ = std::min(low_, low - 0.04 * length);
        high_ = std::max(high_, high + 0.04 * length);
    }

    const Vec2 inset(ui::em(3.1F), ui::em(2.1F));
    const UprightScale scale{{corner + inset, size - inset - Vec2(0.0, ui::em(0.6F))}, low_, high_};
    const double pointer = ImGui::GetMousePos().y;
    if (ImGui::IsItemActive()) {
        const bool is_near_zero =
            low_ < 0.0 && high_ > 0.0 && std::abs(pointer - scale.y_of(0.0)) < ui::em(0.2F);
        viewpoint.set_level(is_near_zero ? 0.0 : scale.level_at(pointer));
    }
    if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0.0F)
        viewpoint.slide(ImGui::GetIO().MouseWheel);

    const std::string along = direction_name(viewpoint.view().normal());
    ui::centred_text(list, corner + Vec2(size.x() / 2.0, ui::em(0.8F)),
                     ImGui::GetColorU32(ImGuiCol_Text),
                     axis_along(viewpoint.view().normal()) ? fmt::format("Slice in {}, m", along)
                                                           : "Tilted slice, m");
    list.AddRectFilled(ui::to_imgui(scale.area.corner),
                       ui::to_imgui(scale.area.corner + scale.area.size), ui::kWell, ui::em(0.2F));
    draw_levels(list, scale, scale.y_of(viewpoint.level()));
    const Body* pointed = draw_extents(list, scale, session.state().bodies, selection, ranges);
    draw_slices(list, scale, viewpoint.level(), viewer.panes(session.snapshot()));

    if (pointed != nullptr && ImGui::IsItemActivated()) selection.select({pointed->id});
    ui::tip(pointed != nullptr
                ? pointed->name
                : fmt::format("Drag to slide the slice along {}. Each bar is as much of "
                              "that as a body takes up.",
                              along));
}

}  // namespace choron
