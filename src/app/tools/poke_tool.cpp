#include <cmath>
#include <utility>

#include "app/panels/widgets.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

/// Presses a ball into a body while the button is held.
class PokeTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        return "Hold the button on a body to press a ball into it, and see how hard it pushes back";
    }

    bool press(const Aim& aim) override {
        const std::optional<Indenter> indenter = indenter_under(aim);
        if (indenter) send(*indenter);
        is_pressing_ = indenter.has_value();
        return is_pressing_;
    }

    void cancel() override {
        if (std::exchange(is_pressing_, false)) send(Withdraw{});
    }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        const auto indenter = aim && !state().indenter ? indenter_under(*aim) : std::nullopt;
        return indenter ? ToolPreview{{.balls = {indenter->ball()}}} : ToolPreview();
    }

    float settings_width() const override { return 17.0F; }

    void draw_settings() override {
        ui::slider_row("Radius", radius_, {1.0, 8.0, "%.1f cells"},
                       "Of the ball. One that is smaller than a cell slips between the vertices.");
        ui::slider_row("Depth", depth_, {0.1, 1.5, "%.2f radii"},
                       "How far it goes in while the button is held.");
    }

private:
    /// It goes in square to the surface as the slice shows it, and so stays in the slice.
    std::optional<Indenter> indenter_under(const Aim& aim) const {
        constexpr double kSeconds = 1.2;
        const std::optional<Pick> hit = pick_under(aim);
        if (!hit) return std::nullopt;
        const Mat4& axes = aim.pane.frame.rotation;
        const Vec3 normal = (axes.transpose() * hit->normal).head<3>().normalized();
        const double radius = radius_ * cell_size(hit->body);
        return Indenter{
            .tip = hit->position,
            .direction = axes * in_slice(normal.dot(aim.ray().direction) > 0.0 ? normal : -normal),
            .radius = radius,
            .full_depth = depth_ * radius,
            .steps = static_cast<int>(std::ceil(kSeconds / state().settings.time_step)),
            .wait = Indenter::kUntilLetGo};
    }

    double radius_ = 2.0;  ///< in cells
    double depth_ = 0.7;   ///< in radii
    bool is_pressing_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_poke_tool(const ToolContext& context) {
    return std::make_unique<PokeTool>(context);
}

}  // namespace choron
