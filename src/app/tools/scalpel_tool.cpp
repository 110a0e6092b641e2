#include <algorithm>

#include "app/panels/widgets.h"
#include "app/tools/blade_tool.h"

namespace choron {
namespace {

/// Cuts along any curve, as it goes.
class ScalpelTool final : public BladeTool {
public:
    using BladeTool::BladeTool;

    std::string_view hint() const override {
        return "Drag along any curve to cut as you go  ·  Alt+drag orbits";
    }

    bool press(const Aim& aim) override {
        id_ = new_stroke();
        bitten_depth_.reset();
        return BladeTool::press(aim);
    }

    void drag(const Aim& aim) override {
        if (stroke.empty() || (aim.point - stroke.back()).norm() < kShortestMove) return;
        if (std::optional<Blade> blade = blade_between(stroke.back(), aim)) {
            if (!cuts_to_far_side_) blade->limits.push_back(limit_of_bite(aim));
            send(Cut{*blade, 0.0, id_});
        }
        stroke.push_back(aim.point);
    }

    void cancel() override {
        if (!stroke.empty()) send(EndStroke{id_});
        BladeTool::cancel();
    }

    void draw_settings() override {
        edit_depth();
        ui::check_row(
            "", "to the far side", cuts_to_far_side_,
            "Otherwise the blade goes only a little way in from the surface that you see.");
        if (!cuts_to_far_side_)
            ui::slider_row("Bite", bite_, {0.5, 6.0, "%.1f cells"},
                           "How far it goes in, in cells of the mesh.");
    }

private:
    /// In its own gash the blade sees the far wall, so it sinks by at most half a cell a move.
    Hyperplane limit_of_bite(const Aim& aim) {
        const Frame& frame = aim.pane.frame;
        if (const std::optional<Pick> hit = pick_under(aim)) {
            const double cell = cell_size(hit->body);
            const double wanted =
                aim.lens.depth_of((frame.inverse() * hit->position).head<3>()) + bite_ * cell;
            bitten_depth_ = std::min(wanted, bitten_depth_.value_or(wanted) + 0.5 * cell);
        }
        return Hyperplane::through(frame * in_slice(aim.ray().at(bitten_depth_.value_or(0.0))),
                                   frame.rotation * in_slice(aim.lens.forward()));
    }

    StrokeId id_ = kNoStroke;
    bool cuts_to_far_side_ = true;
    double bite_ = 1.5;                   ///< in cells from where it meets the surface
    std::optional<double> bitten_depth_;  ///< from the eye
};

}  // namespace

std::unique_ptr<Tool> make_scalpel_tool(const ToolContext& context) {
    return std::make_unique<ScalpelTool>(context);
}

}  // namespace choron
