#pragma once

#include <functional>

#include "render/stage.h"

namespace choron {

/// A line round the slices of the selected bodies, which shows through whatever hides them.
class SelectionOutline {
public:
    /// Finds the pixels that they cover. `draw_bodies` draws all the slices.
    void trace(const Stage& stage, const std::function<void()>& draw_bodies);

    /// Over the pane that it was traced for, and only inside these bounds of clip space. Blending
    /// must be on.
    void paint(const PixelArea& pane, const Eigen::AlignedBox2d& bounds) const;

private:
    Program mask_program_{"body.vert", "selected.frag"};
    Program edge_program_{"mark.vert", "selection.frag"};
    VertexArray no_inputs_;
    Texture mask_;
    Framebuffer framebuffer_;
    Extent extent_{0, 0};
};

}  // namespace choron
