#include <algorithm>

#include "app/panels/picture_marks.h"
#include "app/panels/widgets.h"
#include "app/tools/tool.h"

namespace choron {
namespace {

/// A body that is further out of shape is kept as it is, so that the pin stays where it was put.
constexpr double kPinnedDeformation = 0.15;

/// Holds a body where it is, in the running world and in the set-up.
class PinTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        return "Click a body to pin it there, for this run and the next  ·  Shift+click to unpin";
    }

    bool press(const Aim& aim) override {
        const std::optional<Pick> hit = pick_under(aim);
        if (!hit) return false;
        const BodyId body = hit->body;
        const Vec4 rest_point = hit->rest_point + hit->inwards;
        const auto change = [=, radius = radius_at(*hit), frees = aim.modifiers.shift](
                                Transaction& edit, const State& world) {
            if (edit.built()->body(body).kind == Kind::kStatic)
                throw Error("a static body needs no pin");
            restate(edit, {body}, world, kPinnedDeformation);
            const Ball ball{point_in_set_up(*edit.built(), body, rest_point), radius};
            frees ? remove_pins(edit, body, ball) : add_pin(edit, body, ball);
        };
        context().editor.submit("pin", change, SceneEditor::Effect::kKeepsMotion);
        return true;
    }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        const std::optional<Pick> hit = aim ? pick_under(*aim) : std::nullopt;
        return hit ? ToolPreview{{.balls = {{hit->position, radius_at(*hit)}}}} : ToolPreview();
    }

    void sketch(Sketch& sketch, const std::optional<Aim>& /*aim*/) const override {
        for (const Body& body : state().bodies) mark_pins(sketch, body, [](int) { return true; });
    }

    float settings_width() const override { return 17.0F; }

    void draw_settings() override {
        ui::slider_row("Radius", radius_, {0.5, 6.0, "%.1f cells"},
                       "Of a 4D ball, in cells of the mesh under the pointer.");
    }

private:
    /// A rigid body's one cell may be the whole of it, and it is to swing on its pin.
    double radius_at(const Pick& hit) const {
        const Body* body = state().find_body(hit.body);
        const double most = body == nullptr ? 0.0 : 0.5 * body->rest_box.size().maxCoeff();
        return radius_ * std::min(cell_size(hit.body), most);
    }

    double radius_ = 1.1;
};

}  // namespace

std::unique_ptr<Tool> make_pin_tool(const ToolContext& context) {
    return std::make_unique<PinTool>(context);
}

}  // namespace choron
