#include "app/panels/ui.h"

#include "app/panels/help.h"
#include "app/panels/hints.h"
#include "app/panels/lesson_card.h"
#include "app/panels/overlay.h"
#include "app/panels/picture_marks.h"
#include "app/panels/settings_page.h"
#include "app/panels/toolbar.h"
#include "app/panels/widgets.h"

namespace choron {

Ui::Ui(const ToolContext& context, Toolbox& tools, Actions& actions, Controls& controls,
       Exporter& exporter, Messages& messages, const LessonProgress& lesson,
       Preferences& preferences)
    : context_(context),
      tools_(tools),
      actions_(actions),
      controls_(controls),
      exporter_(exporter),
      messages_(messages),
      lesson_(lesson),
      preferences_(preferences),
      sidebar_(context, actions, exporter, messages, lesson) {}

void Ui::arrange() {
    const Vec2 window = ui::from_imgui(ImGui::GetIO().DisplaySize);
    const Replay* replay = context_.sessions.replay();
    layout_ = actions_.shows_only_picture
                  ? Layout{.room = {Vec2::Zero(), window.cwiseMax(1.0)}}
                  : Layout::of(window, std::max<double>(toolbar_height_, ui::em(2.5F)),
                               preferences_.shows_panels || sidebar_.tab() == Sidebar::Tab::kLesson,
                               replay != nullptr && !replay->film().shots.empty());
    if (exporter_.shows_frame) layout_.frame(1.0 * exporter_.film.width / exporter_.film.height);
}

bool Ui::shows_selection() const {
    const Sidebar::Tab tab = sidebar_.tab();
    const bool is_about_bodies =
        layout_.sidebar && (tab == Sidebar::Tab::kBodies || tab == Sidebar::Tab::kMaterial);
    return !actions_.shows_only_picture &&
           (is_about_bodies ||
            (context_.sessions.replay() == nullptr && context_.sessions.live().is_paused() &&
             tab != Sidebar::Tab::kLesson) ||
            tools_.chosen_name() == "arrange");
}

void Ui::draw(double frame_ms) {
    sidebar_.follow(tools_.current());
    if (actions_.page != Page::kNone) actions_.shows_only_picture = false;
    if (actions_.page != Page::kSettings) controls_.rebinding.reset();
    std::string hint;
    if (!actions_.shows_only_picture) {
        toolbar_height_ = draw_toolbar(context_, tools_, actions_, layout_.toolbar);
        actions_.page == Page::kNone ? draw_round_picture(frame_ms) : draw_page();
        if (context_.sessions.current().annotations().caption.empty())
            hint = hint_for(context_, tools_, actions_.keys());
    }
    if (!messages_.news().empty() && !tools_.current().hand()) hint = messages_.news();
    draw_overlay(context_, messages_, actions_.page == Page::kNone ? hint : "", layout_.room);
    dialogs_.draw(messages_, context_.files, exporter_, layout_.room);
}

void Ui::draw_round_picture(double frame_ms) {
    const Session& session = context_.sessions.current();
    if (layout_.bearings) bearings_.draw(context_, actions_, *layout_.bearings);
    if (layout_.sidebar) sidebar_.draw(*layout_.sidebar);
    if (!preview()) draw_marks();
    pokes_.draw(session.state(), layout_.picture);
    draw_tool_card(tools_, context_.viewer.display, layout_.picture);
    timeline_.draw(context_, exporter_, actions_, layout_.timeline, frame_ms);
    if (const auto& lesson = context_.sessions.live().scene().lesson)
        point_at_widget(*lesson, lesson_);
}

void Ui::draw_marks() {
    const Session& session = context_.sessions.current();
    const std::optional<Aim> aim = controls_.tool_aim();
    const std::vector<Pane> panes = context_.viewer.panes(session.snapshot());
    for (const Pane& pane : panes) {
        Sketch sketch(pane, layout_.picture);
        if (context_.sessions.replay() == nullptr)
            mark_tool_pins(sketch, session.state(), context_.editor.set_up());
        if (panes.size() == 1)
            mark_offscreen_bodies(sketch, session.state(), session.snapshot(),
                                  context_.selection.active());
        tools_.current().sketch(sketch,
                                aim && aim->pane.area.isApprox(pane.area) ? aim : std::nullopt);
    }
}

void Ui::draw_page() {
    ui::begin_dock("page", layout_.page, ImGuiWindowFlags_HorizontalScrollbar);
    std::optional<std::string> source;
    if (ui::button("Close", "Key: Escape", ui::em(6))) actions_.page = Page::kNone;
    if (actions_.page == Page::kGallery) {
        ImGui::SameLine();
        action_button(actions_, "New scene", Action::kNew, "An empty floor to build on");
        ImGui::SameLine();
        action_button(actions_, "Browse", Action::kOpen, "Opens a file");
        ImGui::SameLine();
        source = gallery_.draw(context_.sessions.live().scene().source);
    }
    if (actions_.page == Page::kSettings) draw_settings(preferences_, controls_.rebinding);
    if (actions_.page == Page::kHelp && draw_help(actions_.keys(), tools_)) source = kFirstLesson;
    ImGui::End();
    if (!source) return;
    context_.files.open(*source);
    actions_.page = Page::kNone;
}

}  // namespace choron
