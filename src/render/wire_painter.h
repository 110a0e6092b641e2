#pragma once

#include <vector>

#include "render/stage.h"

namespace choron {

/// Draws segments on the stage with round ends, tinted by their side of the slice. What the slice
/// hides shows faintly through it. Blending must be on.
class WirePainter {
public:
    /// On the stage, the w at which a tint is full.
    static constexpr double kTintDepth = 0.07;

    WirePainter();

    /// Of what is hidden, and of what is far from the slice.
    struct Opacities {
        double hidden;
        double far;
    };

    /// Each segment has two `ends`. A `width` of 1 suits an outline.
    void paint(const std::vector<Eigen::Vector4f>& ends, double width, const Stage& stage,
               Opacities opacities = {0.55, 1.0}) const;

private:
    Program program_{"wire.vert", "wire.frag"};
    VertexArray layout_;
    Buffer ends_;
};

}  // namespace choron
