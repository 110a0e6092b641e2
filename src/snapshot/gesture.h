#pragma once

#include <vector>

#include "math/ball.h"

namespace choron {

/// What the tools show at one step. It is in the world's coordinates, so any view can draw it.
struct Gesture {
    std::vector<std::vector<Vec4>> strokes;  ///< the path of each blade so far
    std::vector<Ball> balls;                 ///< what an eraser or a pin takes in
    std::vector<Vec4> cursors;               ///< the pointer, and hands that hold bodies

    void add(const Gesture& other) {
        strokes.insert(strokes.end(), other.strokes.begin(), other.strokes.end());
        balls.insert(balls.end(), other.balls.begin(), other.balls.end());
        cursors.insert(cursors.end(), other.cursors.begin(), other.cursors.end());
    }
};

}  // namespace choron
