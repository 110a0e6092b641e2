#pragma once

#include <optional>

#include "app/sandbox.h"
#include "app/tools/handle_tool.h"

namespace choron {

/// Drags and throws bodies. The hand is kept in the slice's coordinates, so what it holds comes
/// along when the slice slides or turns. In a replay it holds a handle.
class GrabTool {
public:
    /// Takes hold of the body that is aimed at, and returns whether there was one.
    bool begin(Sandbox& sandbox, const Aim& aim);

    /// Moves the hand by so many halves of the picture's height: to the right, up, away from the
    /// eye, and along the slice's normal.
    void move(const Lens& lens, const Vec4& motion);

    /// Turns what it holds, in one of the view's planes.
    void turn(Sandbox& sandbox, Plane plane, double angle) const;

    /// Sends the hand's place to the simulation. Call it once a frame.
    void update(Sandbox& sandbox, double seconds);

    /// Lets go. The body keeps its speed.
    void end(Sandbox& sandbox);

    /// In the slice's coordinates, where w is the distance from the slice. Empty if idle.
    const std::optional<Vec4>& hand() const { return hand_; }

    bool holds_handle() const { return handle_.has_value(); }

private:
    std::optional<Vec4> hand_;
    std::optional<HandleTool> handle_;
};

}  // namespace choron
