#pragma once

#include <cstdint>

#include "app/actions.h"
#include "app/lesson_progress.h"
#include "app/panels/film_panel.h"
#include "app/panels/inspector.h"
#include "app/panels/joints_panel.h"
#include "app/panels/material_panel.h"
#include "app/panels/modes_panel.h"
#include "app/panels/plots_panel.h"

namespace choron {

/// The column at the window's left, which holds the panels.
class Sidebar {
public:
    enum class Tab : std::uint8_t {
        kBodies,
        kMaterial,
        kJoints,
        kWorld,
        kView,
        kPlots,
        kModes,
        kEdit,
        kFilm,
        kLesson
    };

    Sidebar(const ToolContext& context, Actions& actions, Exporter& exporter, Messages& messages,
            const LessonProgress& lesson)
        : context_(context),
          actions_(actions),
          exporter_(exporter),
          messages_(messages),
          lesson_(lesson) {}

    /// A new document, replay or handle opens the tab that is about it. Call it once a frame.
    void follow(const Tool& tool);
    void draw(const Viewport& area);

    Tab tab() const { return tab_; }
    bool is_busy() const {
        return (tab_ == Tab::kModes && modes_panel_.is_busy()) ||
               (tab_ == Tab::kBodies && readout_.is_busy());
    }

    /// What the Modes panel shows in the world's place, if it was drawn last.
    const std::shared_ptr<const Snapshot>& preview() const { return preview_; }

private:
    void draw_tabs();
    void draw_tab();
    void draw_live_tab();

    ToolContext context_;
    Actions& actions_;
    Exporter& exporter_;
    Messages& messages_;
    const LessonProgress& lesson_;
    Tab tab_ = Tab::kView;
    BodyReadout readout_;
    MaterialPanel material_panel_;
    JointsPanel joints_panel_;
    PlotsPanel plots_panel_;
    ModesPanel modes_panel_;
    FilmPanel film_panel_;
    std::shared_ptr<const Snapshot> preview_;
    bool had_replay_ = false;
    int document_ = 0;
};

}  // namespace choron
