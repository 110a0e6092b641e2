#include "app/tools/blade_tool.h"

namespace choron {
namespace {

/// Cuts along a straight line, when it is let go.
class KnifeTool final : public BladeTool {
public:
    using BladeTool::BladeTool;

    std::string_view hint() const override {
        return "Drag a line across a body, and let go to cut  ·  Alt+drag orbits";
    }

    void release(const Aim& aim) override {
        if (!stroke.empty() && (aim.point - stroke.front()).norm() >= kShortestMove) {
            if (std::optional<Blade> blade = blade_between(stroke.front(), aim)) {
                blade->seen_in = Hyperplane::of(aim.pane.frame);
                send(Cut{*blade, parting_});
            }
        }
        cancel();
    }

    void draw_settings() override {
        edit_parting(parting_);
        edit_depth();
    }

private:
    double parting_ = kUsualParting;
};

}  // namespace

std::unique_ptr<Tool> make_knife_tool(const ToolContext& context) {
    return std::make_unique<KnifeTool>(context);
}

}  // namespace choron
