#pragma once

#include <memory>
#include <optional>

#include "app/background_task.h"
#include "app/scene_editor.h"
#include "base/timing.h"
#include "world/measures.h"

namespace choron {

/// How a body starts, in numbers: its name, kind, place, shape, motion and friction.
void draw_inspector(SceneEditor& editor, BodyId id);

/// A shape's lengths and its other keys, or a mesh file's options.
void draw_shape_options(SceneEditor& editor, const BuiltBody& built);

/// A body's mass, volume and momenta, as it is now. They are measured on another thread.
class BodyReadout {
public:
    void draw(const std::shared_ptr<const State>& state, BodyId body);
    bool is_busy() const { return work_.is_busy(); }

private:
    std::pair<std::shared_ptr<const State>, BodyId> asked_;
    Stopwatch since_asking_;
    std::optional<BodyMeasures> measures_;
    BackgroundTask<BodyMeasures> work_;
};

}  // namespace choron
