#pragma once

#include <array>

#include "app/panels/file_browser.h"
#include "app/panels/stress_card.h"
#include "app/studio.h"
#include "app/tools/toolbox.h"
#include "render/renderer.h"

namespace choron {

/// The slice's offset, and its angles in the six planes.
void draw_view_panel(Sandbox& sandbox);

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

/// How a mesh file becomes a solid. Returns whether that has changed.
bool draw_import_panel(ImportOptions& options);

/// Opens scenes and adds bodies.
class ScenePanel {
public:
    void draw(Sandbox& sandbox, Quality& quality);

private:
    std::array<char, 4096> path_{};
    FileBrowser browser_;
    bool has_new_import_ = false;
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
    static float width();

    void draw(Sandbox& sandbox, Studio& studio, Toolbox& tools, Quality& quality, bool& shows_help);

private:
    MaterialPanel material_panel_;
    ScenePanel scene_panel_;
    FilmPanel film_panel_;
    Tool last_tool_ = Tool::kGrab;
    bool had_replay_ = false;
};

}  // namespace choron
