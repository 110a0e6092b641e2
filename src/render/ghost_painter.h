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

    /// Shells have their side's whole tint from `tint_depth` on.
    void paint(std::span<const Shell> shells, double tint_depth, const Stage& stage,
               GpuSlicer& slicer) const;

    /// The same for triangles on the stage, whose corners have their depths as their paint's w.
    void paint(const TriangleBatch& triangles, double opacity, double tint_depth,
               const Stage& stage) const;

private:
    void begin(const Stage& stage, double tint_depth) const;

    Program program_{"body.vert", "ghost.frag"};
    Buffer instances_;
};

}  // namespace choron
