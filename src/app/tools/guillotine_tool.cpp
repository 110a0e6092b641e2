#include "app/panels/widgets.h"
#include "app/tools/blade_tool.h"

namespace choron {
namespace {

/// Cuts the piece that is clicked, along the slice itself.
class GuillotineTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        return "Click a body to cut it along the slice itself: the halves part in w";
    }

    bool press(const Aim& aim) override {
        const std::optional<Pick> hit = pick_under(aim);
        if (!hit) return false;
        send(Cut{{.plane = Hyperplane::of(aim.pane.frame), .only_at = hit->position}, parting_});
        const std::optional<Box> box = snapshot().bounds_of(hit->body, {});
        if (turns_view_ && box) {
            viewpoint().offset += aim.pane.offset;
            viewpoint().swing_round(box->centre());
        }
        return true;
    }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        const std::optional<Pick> hit = aim ? pick_under(*aim) : std::nullopt;
        return hit ? ToolPreview{.lit = {hit->body}} : ToolPreview();
    }

    float settings_width() const override { return 19.0F; }

    void draw_settings() override {
        edit_parting(parting_);
        ui::check_row("Then", "turn to see the halves", turns_view_,
                      "The halves part along w, and so both leave the slice. This turns it in XW.");
    }

private:
    double parting_ = kUsualParting;
    bool turns_view_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_guillotine_tool(const ToolContext& context) {
    return std::make_unique<GuillotineTool>(context);
}

}  // namespace choron
