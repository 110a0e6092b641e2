#pragma once

#include <cstddef>

#include "app/scene_editor.h"

namespace choron {

/// The scene's joints, and all the numbers of one of them.
class JointsPanel {
public:
    /// `running` says how they fare.
    void draw(SceneEditor& editor, const State& running);

private:
    std::size_t chosen_ = 0;
    std::size_t count_ = 0;
};

}  // namespace choron
