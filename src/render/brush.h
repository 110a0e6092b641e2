#pragma once

#include "gl/objects.h"
#include "gl/program.h"
#include "render/panes.h"

namespace choron {

/// Draws round-ended lines over a pane of a finished picture. Places are in pixels from the pane's
/// bottom left. Blending must be on.
class Brush {
public:
    /// Marks are light with a dark edge of this width, so that they show on any body.
    static constexpr double kEdge = 1.3;
    static Vec4 ink() { return {0.09, 0.11, 0.15, 1.0}; }

    /// Call it first.
    void begin(const Pane& pane, const PixelArea& area);

    /// Where a point of the world appears, as if it lay in the slice.
    std::optional<Vec2> place_of(const Vec4& x) const;

    /// Of a length at this point of the world.
    double pixels(double length, const Vec4& x) const;

    /// A pixel of the window at its first size.
    double unit() const { return std::max(0.6, size_.minCoeff() / 650.0); }

    /// All within `radius` of a segment; or, with a `rim`, within that of its outline.
    void mark(const Vec2& from, const Vec2& to, double radius, const Vec4& paint,
              double rim = 0.0) const;

private:
    Program program_{"mark.vert", "mark.frag"};
    VertexArray no_inputs_;
    Frame to_slice_;
    Lens lens_{{}, 1.0};
    Vec2 size_ = Vec2::Ones();
};

}  // namespace choron
