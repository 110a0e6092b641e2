#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bodies/body.h"

namespace choron {

/// A hand that holds a point of a body by a stiff spring.
struct Grab {
    BodyId body = 0;
    PieceId piece = 0;
    Vec4 rest_point = Vec4::Zero();
    EmbeddedPoint weights;      ///< the vertices that share the force on a soft piece
    Vec4 force = Vec4::Zero();  ///< at the last step

    Vec4 hand = Vec4::Zero();
    Vec4 goal = Vec4::Zero();
    Vec4 last_move = Vec4::Zero();  ///< of the hand, in this step
    int steps_to_goal = 0;
    bool lets_go_at_goal = false;

    /// Once the hand has been turned, the rotation from rest in which it keeps the piece.
    std::optional<Mat4> attitude;

    /// Takes hold of the point of these pieces of a body that is nearest to `rest_point` at rest.
    static std::optional<Grab> take(const Body& body, std::span<const Piece> pieces,
                                    const Vec4& rest_point);

    /// Takes hold of whatever can be moved that is now nearest to `point`.
    static std::optional<Grab> take_nearest(std::span<const Body> bodies, const Vec4& point);

    /// Finds its point again among these pieces, and returns how far off the nearest was at rest.
    double take_hold(std::span<const Piece> pieces, const std::vector<Material>& materials);

    Vec4 held_point(const Piece& held) const {
        return held.pose ? held.pose->at(rest_point) : weights.at(held.x());
    }

    /// Adds a rotation, in the world's axes, to the attitude.
    void turn(const Body& owner, const Mat4& rotation);

    /// Spins the piece about the hand towards the attitude, if there is one. Call it once a step.
    void twist(Body& owner, double time_step) const;

    /// Moves the hand one step along the straight line to its goal.
    void advance() {
        last_move = steps_to_goal > 0 ? Vec4((goal - hand) / steps_to_goal--) : Vec4::Zero();
        hand += last_move;
    }
};

}  // namespace choron
