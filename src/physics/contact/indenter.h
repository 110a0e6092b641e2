#pragma once

#include <limits>
#include <span>
#include <vector>

#include "math/ball.h"
#include "physics/body.h"
#include "physics/contact/link.h"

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

/// One piece against the indenter, during one step.
class IndenterContact {
public:
    /// Links the points that may reach the ball, if they go about as far as to x.
    std::vector<Link> find(const Piece& piece, const Indenter& indenter, const Points& x);

    std::size_t size() const { return points_.size(); }

    /// The forces that push, given the links that it has made.
    std::vector<ContactForce> forces(std::span<const Link> links) const;

private:
    std::vector<int> points_;
};

}  // namespace choron
