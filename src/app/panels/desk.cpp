#include "app/panels/desk.h"

#include "app/panels/dialogs.h"
#include "app/panels/help.h"
#include "app/panels/overlay.h"
#include "app/panels/tool_preview.h"
#include "app/panels/toolbar.h"
#include "app/panels/tour_panel.h"
#include "app/panels/widgets.h"

namespace choron {

void Desk::arrange() {
    layout_ = Layout::of(ui::from_imgui(ImGui::GetIO().DisplaySize),
                         std::max<double>(toolbar_height_, ui::em(2.5F)),
                         preferences_.shows_panels || tour_);
}

void Desk::draw(double frame_ms) {
    const Viewport& picture = layout_.picture;
    sandbox_.wants_energies = false;
    sandbox_.preview.reset();
    toolbar_height_ = draw_toolbar(sandbox_, controls_, layout_.toolbar);
    if (controls_.page != Page::kSettings) controls_.rebinding.reset();
    if (controls_.page != Page::kNone) {
        draw_page();
    } else {
        if (layout_.bearings) bearings_.draw(sandbox_, controls_, *layout_.bearings);
        if (layout_.sidebar) draw_column(*layout_.sidebar);
        timeline_.draw(sandbox_, studio_, controls_, layout_.timeline, frame_ms);
        draw_tool_preview(sandbox_, controls_.tools(), picture, controls_.tool_aim());
        pokes_.draw(*sandbox_.status().state, picture);
    }
    draw_overlay(sandbox_, controls_, picture);
    draw_dialogs(sandbox_, studio_, picture);
}

void Desk::draw_column(const Viewport& area) {
    if (!tour_) return sidebar_.draw(sandbox_, studio_, controls_, area);
    if (draw_tour(*tour_, sandbox_, controls_, area)) return;
    if (tour_->lesson() == Lesson::kFlatland) sandbox_.go_home();
    tour_.reset();
    preferences_.has_seen_tour = true;
}

void Desk::draw_page() {
    const Page page = controls_.page;
    ui::begin_dock("page", layout_.page, ImGuiWindowFlags_HorizontalScrollbar);
    if (page == Page::kGallery && gallery_.draw(sandbox_)) controls_.page = Page::kNone;
    if (page == Page::kSettings) settings_.draw(preferences_, controls_);
    if (page == Page::kHelp && draw_help(controls_.keys())) start_tour();
    if (page != Page::kGallery) {
        ImGui::Dummy({0.0F, ui::em(0.5F)});
        if (ui::button("Close", "Key: Escape", ui::em(6))) controls_.page = Page::kNone;
    }
    ImGui::End();
}

void Desk::start_tour() {
    controls_.page = Page::kNone;
    awaits_tour_ = true;
    if (sandbox_.scene().source != kTourScene) sandbox_.load(std::string(kTourScene));
}

void Desk::update_tour(double seconds) {
    if (sandbox_.is_loading() || sandbox_.question) return;
    const bool begins = std::exchange(awaits_tour_, false);
    if (sandbox_.scene().source != kTourScene) {
        preferences_.has_seen_tour |= tour_.has_value();
        return tour_.reset();
    }
    if (begins) tour_.emplace().open(Lesson::kFlatland, sandbox_, controls_.tools());
    if (tour_) tour_->update(seconds, sandbox_, controls_.tools());
}

}  // namespace choron
