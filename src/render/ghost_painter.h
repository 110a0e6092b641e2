#pragma once

#include <vector>

#include "render/gpu_slicer.h"
#include "render/stage.h"

namespace choron {

/// Sets the uniforms of sides.glsl.
void set_side_tints(const Program& program, double tint_depth);

/// Draws what lies off the slice as faint shells: a few more slices of each piece on either side.
/// Blending must be on. It uses up the slicer's slices.
class GhostPainter {
public:
    void paint(const Snapshot& snapshot, const Stage& stage, GpuSlicer& slicer) const;

    /// One shell of a piece, at this w on the stage, enlarged about the stage's origin.
    struct Shell {
        std::size_t piece;
        double depth;
        double opacity;
        double scale = 1.0;
    };

    /// These two let others draw in the same way.
    const Program& begin(const Stage& stage, double tint_depth) const;
    void paint(const Shell& shell, const Stage& stage, GpuSlicer& slicer) const;

private:
    Program program_{"body.vert", "ghost.frag"};
};

}  // namespace choron
