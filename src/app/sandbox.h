#pragma once

#include <future>
#include <string>
#include <string_view>

#include "app/viewpoint.h"
#include "scene/live_simulation.h"

namespace choron {

/// What the window's tools and panels work on: a running scene, and a view of it.
class Sandbox {
public:
    explicit Sandbox(Scene scene);

    /// Takes in the newest step and any finished load. Call it once a frame.
    void update(double seconds);

    /// The scene at step 0, with the person's edits. Panels show their values from here, since
    /// the running state lags behind.
    const Scene& scene() const { return scene_; }

    /// As of the last `update`.
    const LiveSimulation::Status& status() const { return status_; }

    /// Sends a command whose effect is to outlast `reset`.
    void edit(const Command& command);

    /// Drops a body into the middle of the view. `shape` is a shape table, as in scene files.
    void add_body(std::string_view name, std::string_view shape);

    /// Where the scene had its floor when it was loaded, for when that is switched back on.
    double floor_height() const { return floor_height_; }

    /// Goes back to step 0.
    void reset();
    void reset_view();

    /// Starts to load another scene in the background. If that fails, this one runs on.
    void load(const std::string& source);
    bool is_loading() const { return loading_.valid(); }

    LiveSimulation simulation;
    Viewpoint viewpoint;
    BodyId selected = 0;
    std::string problem;  ///< the last thing that went wrong, until it is dismissed

private:
    void finish_loading();

    Scene scene_;
    double floor_height_;
    LiveSimulation::Status status_;
    std::future<Scene> loading_;
};

}  // namespace choron
