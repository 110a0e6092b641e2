#pragma once

#include "render/program.h"
#include "render/targets.h"
#include "snapshot/gesture.h"

namespace choron {

/// Draws what the tools show over a finished picture. What lies off the slice is drawn as if in it.
class GesturePainter {
public:
    void paint(const Gesture& gesture, const Frame& frame, const Camera& camera,
               const Canvas& picture) const;

private:
    Program program_{"mark.vert", "mark.frag"};
    VertexArray no_inputs_;
};

}  // namespace choron
