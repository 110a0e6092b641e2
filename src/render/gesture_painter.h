#pragma once

#include "render/gl_objects.h"
#include "render/panes.h"
#include "render/program.h"
#include "snapshot/gesture.h"

namespace choron {

/// Draws what the tools show over a finished picture. What lies off the slice is drawn as if in it.
class GesturePainter {
public:
    /// Blending must be on.
    void paint(const Gesture& gesture, const Pane& pane, const PixelArea& area) const;

private:
    Program program_{"mark.vert", "mark.frag"};
    VertexArray no_inputs_;
};

}  // namespace choron
