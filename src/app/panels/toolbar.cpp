#include "app/panels/toolbar.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/panels/hints.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// In the order of `Sight`.
constexpr std::array<std::string_view, kSightNames.size()> kSightTips{
    "One 3D slice of the world",
    "The slice, and faintly what lies off it: blue below, and orange above",
    "The edges of everything, as a 4D eye would see them, round the slice",
    "Parallel slices side by side. The tools work in each.",
    "The elements inside the bodies, coloured by strain, speed, piece or w"};

/// Lays buttons out in groups, and wraps.
class ButtonFlow {
public:
    explicit ButtonFlow(Controls& controls) : controls_(controls) {}

    /// The next button starts a group about this many lines of text wide.
    void group(float width) { group_width_ = ui::em(width); }

    bool button(const std::string& label, bool is_on, std::string_view explanation) {
        const float own = ImGui::CalcTextSize(label.c_str()).x + ui::em(1);
        const float group = std::exchange(group_width_, 0.0F);
        if (!std::exchange(is_first_, false))
            ui::same_line_if_room(std::max(own, group), ui::em(group > 0.0F ? 1.2F : 0.15F));
        return ui::toggle(label.c_str(), is_on, explanation);
    }

    void action(const std::string& label, Action action, bool is_on, std::string_view explanation) {
        if (button(label, is_on, with_key(controls_.keys(), action, explanation)))
            controls_.perform(action);
    }

private:
    Controls& controls_;
    float group_width_ = 0.0F;
    bool is_first_ = true;
};

void offer_tools(ButtonFlow& flow, const Sandbox& sandbox, Controls& controls) {
    const State& state = *sandbox.status().state;
    ImGui::BeginDisabled(sandbox.replay.has_value());
    flow.group(24);
    for (std::size_t i = 0; i < kToolNames.size(); ++i) {
        const auto tool = static_cast<Tool>(i);
        flow.action(kToolNames[i], static_cast<Action>(i), tool == controls.tools().current(),
                    tool_hint(tool));
    }
    ImGui::EndDisabled();
    flow.group(7);
    ImGui::BeginDisabled(sandbox.replay ? !sandbox.replay->editing().can_undo()
                                        : state.history.empty());
    flow.action("Undo", Action::kUndo, false,
                "Goes back to before the last cut, erasure, pin, handle, or added or deleted body");
    ImGui::EndDisabled();
    ImGui::BeginDisabled(sandbox.replay ? !sandbox.replay->editing().can_redo()
                                        : state.future.empty());
    flow.action("Redo", Action::kRedo, false, "Goes back to before the last undo");
    ImGui::EndDisabled();
}

}  // namespace

double draw_toolbar(Sandbox& sandbox, Controls& controls, const Viewport& area) {
    const float margin = std::round(ui::em(0.5F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetStyle().WindowPadding.x, margin});
    ui::begin_dock("toolbar", area,
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    ButtonFlow flow(controls);
    flow.action("Scenes", Action::kGallery, controls.page == Page::kGallery,
                "Opens a built-in scene or a file");
    flow.action("Panels", Action::kPanels, false, "Shows and hides the column on the left");
    offer_tools(flow, sandbox, controls);
    flow.group(20);
    for (std::size_t i = 0; i < kSightNames.size(); ++i) {
        const auto sight = static_cast<Sight>(i);
        if (flow.button(ui::capitalised(kSightNames[i]), sight == sandbox.display.sight,
                        kSightTips[i])) {
            sandbox.display.sight = sight;
            controls.page = Page::kNone;
        }
    }
    flow.group(8);
    const bool shows_settings = controls.page == Page::kSettings;
    if (flow.button("Settings", shows_settings,
                    "The picture's quality, the text's size, and the keys"))
        controls.page = shows_settings ? Page::kNone : Page::kSettings;
    flow.action("Help", Action::kHelp, controls.page == Page::kHelp, "The controls, and the tour");

    const double height = ImGui::GetItemRectMax().y + margin;
    ImGui::End();
    return height;
}

}  // namespace choron
