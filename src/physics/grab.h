#pragma once

#include "physics/body.h"

namespace choron {

/// A hand that holds a point of a body by a stiff spring.
struct Grab {
    BodyId body = 0;
    int piece = 0;
    Blend handful;
    Vec4 force = Vec4::Zero();  ///< at the last step

    Vec4 hand = Vec4::Zero();
    Vec4 goal = Vec4::Zero();
    int steps_to_goal = 0;
    bool lets_go_at_goal = false;

    /// Takes hold of the body's point that is nearest to `rest_point` at rest.
    static Grab take(const Body& body, const Vec4& rest_point);

    /// Moves the hand one step along the straight line to its goal.
    void advance() {
        if (steps_to_goal > 0) hand += (goal - hand) / steps_to_goal--;
    }
};

}  // namespace choron
