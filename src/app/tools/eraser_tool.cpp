#include "app/panels/widgets.h"
#include "app/tools/blade_tool.h"

namespace choron {
namespace {

/// Carves a 4D ball away.
class EraserTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override { return "Click or drag on a body to carve it away"; }

    bool press(const Aim& aim) override {
        stroke_ = new_stroke();
        return erase_under(aim);
    }

    void drag(const Aim& aim) override {
        if (last_ && (aim.point - *last_).norm() >= kShortestMove) erase_under(aim);
    }

    void cancel() override { last_.reset(); }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        const std::optional<Ball> ball = aim ? ball_under(*aim) : std::nullopt;
        return ball ? ToolPreview{{.balls = {*ball}}} : ToolPreview();
    }

    float settings_width() const override { return 17.0F; }

    void draw_settings() override {
        ui::slider_row("Radius", radius_, {0.5, 6.0, "%.1f cells"},
                       "Of a 4D ball, in cells of the mesh under the pointer.");
    }

private:
    std::optional<Ball> ball_under(const Aim& aim) const {
        const std::optional<Pick> hit = pick_under(aim);
        return hit ? std::optional(Ball{hit->position, radius_ * cell_size(hit->body)})
                   : std::nullopt;
    }

    bool erase_under(const Aim& aim) {
        const std::optional<Ball> ball = ball_under(aim);
        if (!ball) return false;
        send(Erase{*ball, stroke_});
        last_ = aim.point;
        return true;
    }

    double radius_ = 1.1;
    StrokeId stroke_ = kNoStroke;
    std::optional<Vec2> last_;
};

}  // namespace

std::unique_ptr<Tool> make_eraser_tool(const ToolContext& context) {
    return std::make_unique<EraserTool>(context);
}

}  // namespace choron
