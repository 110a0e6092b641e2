#include "app/panels/toolbar.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/panels/hints.h"
#include "app/panels/menus.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// In the order of `ViewMode`.
constexpr std::array<std::string_view, kViewModeNames.size()> kViewModeTips{
    "One 3D slice of the world",
    "The slice, and faintly what lies off it: blue below, and orange above",
    "The edges of everything, as a 4D eye would see them, round the slice",
    "Parallel slices side by side. The tools work in each.",
    "The elements inside the bodies, coloured by strain, speed, piece or w"};

/// Lays buttons out in groups, and wraps.
class ButtonFlow {
public:
    explicit ButtonFlow(Actions& actions) : actions_(actions) {}

    /// The next button starts a group about this many lines of text wide.
    void group(float width) { group_width_ = ui::em(width); }

    bool button(const std::string& label, bool is_on, std::string_view explanation) {
        const float own =
            ImGui::CalcTextSize(label.c_str()).x + 2.0F * ImGui::GetStyle().FramePadding.x;
        const float group = std::exchange(group_width_, 0.0F);
        if (!std::exchange(is_first_, false))
            ui::same_line_if_room(std::max(own, group), ui::em(group > 0.0F ? 0.7F : 0.15F));
        return ui::toggle(label.c_str(), is_on, explanation);
    }

    void action(const std::string& label, Action action, bool is_on, std::string_view explanation) {
        if (button(label, is_on, with_key(actions_.keys(), action, explanation)))
            actions_.request(action);
    }

    /// Call `ImGui::EndPopup` if it returns true.
    bool menu(const char* label) {
        if (button(label, ImGui::IsPopupOpen(label), "")) ImGui::OpenPopup(label);
        ImGui::SetNextWindowPos(
            {ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ui::em(0.2F)});
        return ImGui::BeginPopup(label);
    }

private:
    Actions& actions_;
    float group_width_ = 0.0F;
    bool is_first_ = true;
};

void offer_tools(ButtonFlow& flow, const Sessions& sessions, const Toolbox& tools,
                 const Keymap& keys) {
    ImGui::BeginDisabled(sessions.replay() != nullptr);
    flow.group(24);
    for (std::size_t i = 0; i < kToolWords.size(); ++i)
        flow.action(std::string(kToolWords[i].label), choice_of_tool(i), i == tools.chosen(),
                    keys.fill_in(tools[i].hint()));
    ImGui::EndDisabled();

    flow.group(7);
    ImGui::BeginDisabled(!sessions.current().can_undo());
    flow.action("Undo", Action::kUndo, false, "Takes back the last edit or cut");
    ImGui::EndDisabled();
    ImGui::BeginDisabled(!sessions.current().can_redo());
    flow.action("Redo", Action::kRedo, false, "Goes back to before the last undo");
    ImGui::EndDisabled();
}

}  // namespace

void draw_tool_card(Toolbox& tools, const Display& display, const Viewport& picture) {
    Tool& tool = tools.current();
    const float margin = ui::em(0.4F);
    const float width = std::min(ui::em(tool.settings_width()),
                                 static_cast<float>(picture.size.x()) - 2.0F * margin);
    if (width < ui::em(8) || picture.size.y() < ui::em(12)) return;
    const double legend = display.mode == ViewMode::kSlice ? 0.0 : ui::em(13.3F);
    const double left = std::min(legend + margin, picture.size.x() - width - margin);
    ImGui::SetNextWindowPos(ui::to_imgui(picture.corner + Vec2(left, margin)));
    ImGui::SetNextWindowSize({width, 0.0F});
    ImGui::SetNextWindowBgAlpha(0.94F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.5F), ui::em(0.45F)});
    ImGui::Begin("tool", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    tool.draw_settings();
    ImGui::End();
}

double draw_toolbar(const ToolContext& context, const Toolbox& tools, Actions& actions,
                    const Viewport& area) {
    const float margin = std::round(ui::em(0.5F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {margin, margin});
    ui::begin_dock("toolbar", area,
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();

    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {ui::em(0.42F), ImGui::GetStyle().FramePadding.y});
    ButtonFlow flow(actions);
    if (flow.menu("File")) {
        draw_file_menu(actions, context.files, context.sessions.replay() == nullptr);
        ImGui::EndPopup();
    }
    if (flow.menu("Window")) {
        draw_window_menu(actions);
        ImGui::EndPopup();
    }
    flow.action("Scenes", Action::kGallery, actions.page == Page::kGallery,
                "The gallery, and the course");
    offer_tools(flow, context.sessions, tools, actions.keys());
    flow.group(20);
    for (std::size_t i = 0; i < kViewModeNames.size(); ++i) {
        const auto mode = static_cast<ViewMode>(i);
        if (flow.button(ui::capitalised(kViewModeNames[i]), mode == context.viewer.display.mode,
                        kViewModeTips[i])) {
            context.viewer.display.mode = mode;
            actions.page = Page::kNone;
        }
    }
    flow.group(3);
    flow.action("Help", Action::kHelp, actions.page == Page::kHelp, "The controls");
    ImGui::PopStyleVar();
    const double height = ImGui::GetItemRectMax().y + margin;
    ImGui::End();
    return height;
}

}  // namespace choron
