#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "app/controls.h"
#include "app/lesson_progress.h"
#include "app/panels/ui.h"
#include "app/screen.h"
#include "app/window.h"
#include "base/timing.h"

namespace choron {

/// The interactive program. It owns the parts, and hands each the few others that it needs. Data
/// goes one way round:
///
///     input -> edit -> document -> world -> snapshot -> slicer -> picture
class App {
public:
    App(Document document, PreferencesFile preferences);

    bool is_open() const { return !actions_.has_quit; }

    /// Handles the input that has arrived, and draws once. While nothing changes, it waits a
    /// moment for input instead.
    void frame();
    bool is_resting() const { return is_resting_; }

    Messages& messages() { return messages_; }
    Viewer& viewer() { return viewer_; }
    Sessions& sessions() { return sessions_; }
    Selection& selection() { return selection_; }
    SceneEditor& editor() { return editor_; }
    DocumentFiles& files() { return files_; }
    Exporter& exporter() { return exporter_; }
    Toolbox& tools() { return tools_; }
    Actions& actions() { return actions_; }
    Controls& controls() { return controls_; }
    const LessonProgress& lesson() const { return lesson_; }
    const Ui& ui() const { return ui_; }
    const Viewport& viewport() const { return ui_.layout().picture; }
    const Renderer& renderer() const { return screen_.renderer(); }

    /// The triangles of the last slice that was drawn.
    TriangleMesh drawn_slice() const { return renderer().slicer().read_back(); }

private:
    /// What can change the picture with no input.
    using RedrawKey =
        std::tuple<std::shared_ptr<const Snapshot>, View, Display, std::string, std::string, bool>;

    ToolPreview update(double seconds);
    void follow_document();
    bool has_changed();
    void settle(bool is_disturbed);
    void draw_picture(ToolPreview tool);
    void save_preferences();

    PreferencesFile preferences_;
    Window window_{preferences_.values.window};
    Screen screen_;
    Messages messages_;
    Viewer viewer_;
    Sessions sessions_;
    Selection selection_;
    SceneEditor editor_{sessions_.live(), selection_, messages_};
    DocumentFiles files_{sessions_,
                         editor_,
                         viewer_,
                         messages_,
                         preferences_.values.recent,
                         preferences_.autosave_folder()};
    Exporter exporter_{sessions_, viewer_, messages_};
    ToolContext context_{sessions_, editor_, selection_, viewer_, files_};
    Toolbox tools_{context_};
    Actions actions_{context_, tools_, exporter_, messages_, preferences_.values};
    Controls controls_{context_, tools_, actions_, exporter_, messages_, preferences_.values.keys};
    LessonProgress lesson_;
    Ui ui_{context_,  tools_,    actions_, controls_,
           exporter_, messages_, lesson_,  preferences_.values};

    int document_ = 1;  ///< as `LiveSession::opened` counts
    Stopwatch since_last_frame_;
    double frame_ms_ = 16.7;  ///< a running mean
    RedrawKey drawn_;
    Stopwatch since_change_;
    int calm_frames_ = 0;
    bool is_resting_ = false;
};

}  // namespace choron
