#pragma once

#include <limits>

#include "math/ball.h"

namespace choron {

/// A hard, smooth ball that goes steadily in along a line, waits, and comes back out.
struct Indenter {
    static constexpr int kUntilLetGo = std::numeric_limits<int>::max();

    Vec4 tip = Vec4::Zero();  ///< where its foremost point starts
    Vec4 direction = -Vec4::UnitY();
    double radius = 0.0;
    double full_depth = 0.0;
    int steps = 60;  ///< to get there
    int wait = 0;    ///< steps that are left to stay there

    int steps_in = 0;
    bool is_leaving = false;
    double force = 0.0;  ///< along its direction, at the last step

    double depth() const { return full_depth * steps_in / steps; }
    Ball ball() const { return {tip + (depth() - radius) * direction, radius}; }

    /// Moves it by one step, and returns false once it is out again.
    bool advance();
};

}  // namespace choron
