#pragma once

#include "scene/scene.h"
#include "snapshot/gesture.h"

namespace choron {

/// What the scene's own events show at this state: hands, scalpels, and a stroke or a ball
/// for a moment before each tool that acts at once.
Gesture scripted_gesture(const Scene& scene, const State& state);

}  // namespace choron
