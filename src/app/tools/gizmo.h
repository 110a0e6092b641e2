#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/tools/aim.h"
#include "app/tools/sketch.h"

namespace choron {

/// Handles round a point, as one pane shows them. An axis that leaves the slice has no direction
/// in the picture, so its handle takes one that is free.
class Gizmo {
public:
    enum class Mode : std::uint8_t { kMove, kTurn, kResize };

    /// The handle that resizes every way, after those of the four axes.
    static constexpr int kEveryWay = 4;

    struct Handle {
        int index;  ///< an axis or a `Plane`
        std::string label;
        ImU32 colour;
        std::vector<Vec2> path;  ///< the lens's points
        Vec2 knob;
        Vec2 rate;  ///< the knob's motion for a unit of `amount`, in halves of the pane's height
        bool is_ring = false;
    };

    /// `axes` are columns.
    Gizmo(Mode mode, const Vec4& centre, const Mat4& axes, const Pane& pane, const Lens& lens);

    /// The one that is aimed at. On a ring, it has the `rate` of the place that is aimed at.
    std::optional<Handle> handle_under(const Aim& aim) const;

    /// How far a drag has taken it: in metres, in radians, or as a part of the body's size.
    static double amount(const Handle& handle, const Aim& from, const Aim& to);

    void draw(Sketch& sketch, std::optional<int> lit) const;

private:
    std::vector<Handle> handles_;
};

}  // namespace choron
