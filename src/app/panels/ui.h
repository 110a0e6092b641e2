#pragma once

#include "app/controls.h"
#include "app/panels/bearings.h"
#include "app/panels/dialogs.h"
#include "app/panels/gallery.h"
#include "app/panels/layout.h"
#include "app/panels/poke_card.h"
#include "app/panels/sidebar.h"
#include "app/panels/timeline.h"

namespace choron {

/// All the panels, each in its place. They read, and ask for actions and edits, which are made
/// before the next frame.
class Ui {
public:
    Ui(const ToolContext& context, Toolbox& tools, Actions& actions, Controls& controls,
       Exporter& exporter, Messages& messages, const LessonProgress& lesson,
       Preferences& preferences);

    /// Call both once a frame, in this order.
    void arrange();
    void draw(double frame_ms);

    const Layout& layout() const { return layout_; }
    const Sidebar& sidebar() const { return sidebar_; }
    const PokeCard& pokes() const { return pokes_; }
    bool is_busy() const { return sidebar_.is_busy() || preview(); }

    /// If there is one, it is drawn in the world's place.
    const std::shared_ptr<const Snapshot>& preview() const { return sidebar_.preview(); }

    /// An outline would only distract from a world that is being watched.
    bool shows_selection() const;

private:
    void draw_round_picture(double frame_ms);
    void draw_marks();
    void draw_page();

    ToolContext context_;
    Toolbox& tools_;
    Actions& actions_;
    Controls& controls_;
    Exporter& exporter_;
    Messages& messages_;
    const LessonProgress& lesson_;
    Preferences& preferences_;
    Layout layout_;
    double toolbar_height_ = 0.0;
    Sidebar sidebar_;
    Bearings bearings_;
    Timeline timeline_;
    PokeCard pokes_;
    Gallery gallery_;
    Dialogs dialogs_;
};

}  // namespace choron
