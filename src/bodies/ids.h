#pragma once

#include <compare>

namespace choron {

/// Names a body for as long as its world lives. A scene's bodies are 0, 1, 2 and so on.
using BodyId = int;

/// Names a piece within its body. The largest part of a piece that is cut keeps its id.
using PieceId = int;

/// Names a piece, or a part of the world that is no body's and has a negative id.
struct ColliderId {
    static constexpr BodyId kFloor = -1;
    static constexpr BodyId kWalls = -2;  ///< whose "pieces" are the eight sides
    static constexpr BodyId kIndenter = -3;
    static constexpr BodyId kPins = -4;  ///< what a rigid piece's pins hang from

    BodyId body = 0;
    PieceId piece = 0;

    auto operator<=>(const ColliderId&) const = default;
};

}  // namespace choron
