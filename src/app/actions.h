#pragma once

#include <cstdint>
#include <vector>

#include "app/document_files.h"
#include "app/exporter.h"
#include "app/preferences.h"
#include "app/tools/toolbox.h"

namespace choron {

/// What covers the picture.
enum class Page : std::uint8_t { kNone, kGallery, kSettings, kHelp };

/// Carries out what keys, buttons and menus ask for.
class Actions {
public:
    Actions(const ToolContext& context, Toolbox& tools, Exporter& exporter, Messages& messages,
            Preferences& preferences);

    /// With `shift`, turns are within the slice, undo is redo, and save is save as.
    void perform(Action action, bool shift = false);

    /// For panels, which change nothing while they draw. `update` performs it.
    void request(Action action, bool shift = false) { requests_.emplace_back(action, shift); }
    void update();

    const Keymap& keys() const { return preferences_.keys; }

    Page page = Page::kNone;
    bool shows_only_picture = false;
    bool has_quit = false;

private:
    /// Each returns whether the action was one of its own.
    bool perform_on_file(Action action, bool shift);
    bool perform_on_view(Action action);
    bool perform_on_time(Action action);

    void perform_on_bodies(Action action);
    void perform_in_replay(Action action, Replay& replay);

    void turn(Action action, bool is_within_slice);
    void step_history(bool goes_back);
    void duplicate(const BodyIds& bodies);
    void quit();
    void toggle(Page wanted) { page = page == wanted ? Page::kNone : wanted; }

    Sessions& sessions_;
    SceneEditor& editor_;
    Selection& selection_;
    Viewer& viewer_;
    DocumentFiles& files_;
    Toolbox& tools_;
    Exporter& exporter_;
    Messages& messages_;
    Preferences& preferences_;
    std::vector<std::pair<Action, bool>> requests_;
};

}  // namespace choron
