#pragma once

#include "app/panels/stress_card.h"
#include "app/scene_editor.h"

namespace choron {

/// A body's material and look.
class MaterialPanel {
public:
    void draw(SceneEditor& editor, BodyId id);

private:
    std::size_t region_ = 0;
    StressCard curves_;
};

}  // namespace choron
