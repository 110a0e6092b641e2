#pragma once

#include <optional>

#include "app/replay.h"
#include "app/tools/aim.h"

namespace choron {

/// Drags a point of a replay to where it should have been.
class HandleTool {
public:
    /// Takes the handle that is aimed at, or else a point of a body. Returns where that is.
    std::optional<Vec4> begin(Replay& replay, const Aim& aim);

    /// A point that has not been moved gets no handle.
    void move_to(Replay& replay, const Vec4& goal);

private:
    std::optional<Handle> unmoved_;
};

}  // namespace choron
