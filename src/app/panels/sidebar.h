#pragma once

#include <array>
#include <cstdint>

#include "app/controls.h"
#include "app/panels/modes_panel.h"
#include "app/panels/plots_panel.h"
#include "app/panels/stress_card.h"

namespace choron {

/// The slice's place and angles, the present view's options, and bookmarks.
void draw_view_panel(Sandbox& sandbox, Controls& controls);

/// The bodies, and what can be done with them.
void draw_body_list(Sandbox& sandbox, Controls& controls);

/// The selected body's material and look.
class MaterialPanel {
public:
    void draw(Sandbox& sandbox);

private:
    std::size_t region_ = 0;
    StressCard curves_;
};

/// Gravity, the floor and the solver.
void draw_world_panel(Sandbox& sandbox);

/// The present tool's settings, and what each change of topology has cost.
void draw_tool_panel(const Sandbox& sandbox, Toolbox& tools);

/// A replay's handles, and how they change its motion.
void draw_edit_panel(Sandbox& sandbox, Controls& controls);

/// How the open mesh file becomes a solid, if there is one. A change loads it again.
class ImportPanel {
public:
    void draw(Sandbox& sandbox);

private:
    bool has_change_ = false;
};

/// Chooses what to export, and how.
class FilmPanel {
public:
    void draw(Sandbox& sandbox, Studio& studio);

private:
    std::array<char, 4096> name_{};
    Product product_ = Product::kMp4;
};

/// The column at the window's left, which holds the panels.
class Sidebar {
public:
    void draw(Sandbox& sandbox, Studio& studio, Controls& controls, const Viewport& area);

    bool is_busy() const { return tab_ == Tab::kModes && modes_panel_.is_busy(); }

private:
    enum class Tab : std::uint8_t { kView, kBodies, kWorld, kTool, kPlots, kModes, kEdit, kFilm };

    void choose_tab(const Sandbox& sandbox, const Toolbox& tools);
    void draw_tab(Sandbox& sandbox, Studio& studio, Controls& controls);

    Tab tab_ = Tab::kView;
    MaterialPanel material_panel_;
    ImportPanel import_panel_;
    PlotsPanel plots_panel_;
    ModesPanel modes_panel_;
    FilmPanel film_panel_;
    Tool last_tool_ = Tool::kGrab;
    bool had_replay_ = false;
    std::string last_source_;
};

}  // namespace choron
