#include "app/panels/sidebar.h"

#include <utility>

#include "app/panels/body_list.h"
#include "app/panels/edit_panel.h"
#include "app/panels/lesson_card.h"
#include "app/panels/view_panel.h"
#include "app/panels/widgets.h"
#include "app/panels/world_panel.h"
#include "formats/mesh_file.h"

namespace choron {

void Sidebar::follow(const Tool& tool) {
    LiveSession& live = context_.sessions.live();
    const Scene& scene = live.scene();
    if (std::exchange(document_, live.opened()) != live.opened()) {
        if (tab_ == Tab::kLesson) tab_ = Tab::kView;
        if (scene.start.bodies.empty() || is_mesh_file(scene.source)) tab_ = Tab::kBodies;
        if (scene.lesson) tab_ = Tab::kLesson;
    }
    const bool has_replay = context_.sessions.replay() != nullptr;
    if (!std::exchange(had_replay_, has_replay) && has_replay && tab_ != Tab::kEdit &&
        tab_ != Tab::kLesson)
        tab_ = Tab::kFilm;
    if (has_replay && tool.hand()) tab_ = Tab::kEdit;
    live.measure_energies(tab_ == Tab::kPlots);
    preview_.reset();
}

void Sidebar::draw(const Viewport& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        {ImGui::GetStyle().WindowPadding.x, ui::em(0.3F)});
    ui::begin_dock("sidebar", area);
    ImGui::PopStyleVar();
    draw_tabs();
    ImGui::Spacing();
    ImGui::BeginChild(static_cast<ImGuiID>(tab_) + 1);
    draw_tab();
    ImGui::EndChild();
    ImGui::End();
}

void Sidebar::draw_tabs() {
    const ui::NarrowFields narrow;
    const auto line = [&](Tab first, std::initializer_list<const char*> names) {
        const float width = ui::share_of_line(static_cast<int>(names.size()));
        for (auto index = static_cast<int>(first); const char* name : names) {
            const auto tab = static_cast<Tab>(index++);
            if (tab != first) ImGui::SameLine();
            if (ui::toggle(name, tab_ == tab, "", width)) tab_ = tab;
        }
    };
    line(Tab::kBodies, {"Bodies", "Material", "Joints", "World"});
    line(Tab::kView, {"View", "Plots", "Modes", "Edit", "Film"});
    if (context_.sessions.live().scene().lesson) line(Tab::kLesson, {"Lesson"});
}

void Sidebar::draw_tab() {
    const auto& [sessions, editor, selection, viewer, files] = context_;
    Session& session = sessions.current();
    switch (tab_) {
        case Tab::kView: return draw_view_panel(viewer, session.snapshot(), editor, actions_);
        case Tab::kFilm: return film_panel_.draw(context_, exporter_, messages_);
        case Tab::kEdit: return draw_edit_panel(sessions.replay(), actions_);
        case Tab::kModes:
            preview_ = modes_panel_.draw(session, selection.active(), viewer.display, messages_);
            return;
        case Tab::kLesson:
            if (draw_lesson(sessions.live().scene(), lesson_, viewer.viewpoint, actions_.keys(),
                            files))
                actions_.request(Action::kGallery);
            return;
        case Tab::kBodies:
            draw_body_list(session, selection, viewer.viewpoint);
            draw_body_buttons(context_, actions_);
            if (sessions.replay() == nullptr) draw_inspector(editor, selection.active());
            return readout_.draw(session.status().state, selection.active());
        default: draw_live_tab();
    }
}

void Sidebar::draw_live_tab() {
    const auto& [sessions, editor, selection, viewer, files] = context_;
    if (sessions.replay() != nullptr) {
        return ui::paragraph(
            actions_.keys().fill_in("This is a replay. Press {resume} to go on from here, or "
                                    "{go_live} to go back to the live world."));
    }
    const LiveSession& live = sessions.live();
    if (tab_ == Tab::kMaterial) {
        draw_body_list(live, selection, viewer.viewpoint);
        material_panel_.draw(editor, selection.active());
    }
    if (tab_ == Tab::kJoints) joints_panel_.draw(editor, live.state());
    if (tab_ == Tab::kWorld) draw_world_panel(editor);
    if (tab_ == Tab::kPlots) plots_panel_.draw(live.status());
}

}  // namespace choron
