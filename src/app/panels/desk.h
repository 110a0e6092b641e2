#pragma once

#include <optional>

#include "app/panels/bearings.h"
#include "app/panels/gallery.h"
#include "app/panels/layout.h"
#include "app/panels/poke_card.h"
#include "app/panels/settings_page.h"
#include "app/panels/sidebar.h"
#include "app/panels/timeline.h"
#include "app/tour.h"

namespace choron {

/// All the panels, each in its place.
class Desk {
public:
    Desk(Sandbox& sandbox, Studio& studio, Controls& controls, Preferences& preferences)
        : sandbox_(sandbox), studio_(studio), controls_(controls), preferences_(preferences) {}

    /// Call both once a frame, in this order.
    void arrange();
    void draw(double frame_ms);

    const Layout& layout() const { return layout_; }
    bool is_busy() const { return sidebar_.is_busy() || sandbox_.preview; }
    const PokeCard& pokes() const { return pokes_; }

    /// It begins once its scene is open, and ends if another is.
    void start_tour();
    void update_tour(double seconds);
    const std::optional<Tour>& tour() const { return tour_; }

private:
    void draw_page();
    void draw_column(const Viewport& area);

    Sandbox& sandbox_;
    Studio& studio_;
    Controls& controls_;
    Preferences& preferences_;
    Layout layout_;
    double toolbar_height_ = 0.0;
    Sidebar sidebar_;
    Bearings bearings_;
    Timeline timeline_;
    PokeCard pokes_;
    Gallery gallery_;
    SettingsPage settings_;
    std::optional<Tour> tour_;
    bool awaits_tour_ = false;
};

}  // namespace choron
