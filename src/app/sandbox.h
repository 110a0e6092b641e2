#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/live_recorder.h"
#include "app/loader.h"
#include "app/replay.h"
#include "app/viewpoint.h"
#include "render/panes.h"
#include "scene/live_simulation.h"

namespace choron {

/// Something that is done only if the person agrees.
struct Question {
    std::string text;
    std::string yes;  ///< the label of the button that agrees
    std::function<void()> action;
};

/// What the window's tools and panels work on: a running scene or a replay, and a view of it.
class Sandbox {
public:
    explicit Sandbox(Scene scene);

    /// Takes in the newest step and any finished load. `tools` is what they show now, which is
    /// recorded. Call it once a frame.
    void update(double seconds, const Gesture& tools);

    /// The scene at step 0, with the person's edits. Panels show their values from here, since
    /// the running state lags behind.
    const Scene& scene() const { return scene_; }

    /// Of the replay if there is one, and otherwise of the live world, as of the last `update`.
    const LiveSimulation::Status& status() const { return replay ? replay->status() : status_; }

    /// What the replay's tools show, or else the live scene's events.
    Gesture shown_gesture() const;

    /// Sends a command whose effect is to outlast `reset`.
    void edit(const Command& command);

    /// The panes of the picture, as it is shown now.
    std::vector<Pane> panes() const;

    /// Where the scene had its floor when it was loaded, for when that is switched back on.
    double floor_height() const { return floor_height_; }

    /// These work on the replay if there is one. A step back from the live world rewinds it.
    bool is_paused() const;
    void toggle_pause();
    void step_forward();
    void step_back();
    void reset();

    /// Glides to the scene's view, or goes back to the recorded one.
    void go_home();

    /// Keeps the present view among the `bookmarks`.
    void add_bookmark();

    /// Goes back to the recorded view, or the keyframes'.
    void follow();

    /// Starts to load a scene, a mesh or a recording in the background. If that fails, nothing
    /// changes.
    void load(const std::string& source);
    bool is_loading() const { return loader.is_busy(); }

    /// Loads the open scene's file again, with `import` as it now is, and keeps the view.
    void reload();

    /// The live world's last seconds, up to its newest step.
    Recording recent();

    /// Both pause the live world, and put something on the timeline: its last seconds, or a file.
    void rewind();
    void watch(const OpenedRecording& opened);

    /// Keeps the present view at the playhead.
    void add_keyframe();

    /// Both end the replay. One goes back to where the live world was, and the other makes it go
    /// on from the playhead.
    void go_live();
    void resume_here();

    /// Does it at once, unless the replay has edits that would be lost.
    void leaving_replay(const std::function<void()>& action);

    /// Ends the `question`.
    void answer(bool agrees);

    /// Does it, and shows any failure as the `problem`.
    void attempt(const std::function<void()>& action);

    /// Shows good news for a few seconds.
    void announce(std::string words);
    std::string_view news() const { return news_seconds_ > 0.0 ? news_ : std::string_view(); }

    Loader loader;
    ImportOptions import{.size = kShownSize};  ///< for mesh files
    LiveRecorder recorder;
    LiveSimulation simulation;
    Viewpoint viewpoint;
    Display display;
    std::vector<Bookmark> bookmarks;
    bool wants_energies = false;
    std::shared_ptr<const Snapshot> preview;  ///< if there is one, it is drawn in the world's place
    bool follows_view = true;  ///< the recorded one or the keyframes, until the person steers
    std::optional<Replay> replay;
    BodyId selected = 0;
    std::string problem;  ///< the last thing that went wrong, until it is dismissed
    std::optional<Question> question;

private:
    void follow_view();
    void take_undone_bodies();
    void take_scenes_view();
    void finish_loading(Loader::Loaded loaded);
    Replay& begin_replay(Recording recording, int step);
    void resume_from(const Moment& moment, const Recording& past);
    void adopt(Scene scene);

    Scene scene_;
    std::map<BodyId, Body> removed_;  ///< as they were at step 0, in case they are brought back
    double floor_height_;
    LiveSimulation::Status status_;
    std::optional<Viewpoint> live_viewpoint_;  ///< kept during a replay
    std::optional<View> followed_view_;
    std::string news_;
    double news_seconds_ = 0.0;
};

}  // namespace choron
