#pragma once

#include <optional>
#include <vector>

#include "app/viewpoint.h"
#include "render/panes.h"
#include "scene/scene.h"

namespace choron {

/// How the world is looked at: from where, in which way, and whether its author or the person at
/// the window steers.
class Viewer {
public:
    explicit Viewer(const Scene& scene) : viewpoint(home_of(scene)), display(scene.display) {}

    static Viewpoint home_of(const Scene& scene) {
        return {scene.view_at(0.0), take_snapshot(scene.start)};
    }

    /// `authored` is the recorded view or the keyframes', if there is one. Call it once a frame.
    void update(double seconds, const std::optional<View>& authored);

    /// Goes back to the authored view, until the person steers again.
    void follow();
    void look_round() { is_following_ = false; }
    bool is_following() const { return is_following_; }

    std::vector<Pane> panes(const Snapshot& snapshot) const {
        return panes_of(display, snapshot, viewpoint.frame(), viewpoint.camera());
    }

    Viewpoint viewpoint;
    Display display;

private:
    bool is_following_ = true;
    std::optional<View> followed_;
};

}  // namespace choron
