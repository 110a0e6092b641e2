#pragma once

#include <map>

#include "render/ghost_painter.h"
#include "render/wire_painter.h"
#include "snapshot/outline.h"

namespace choron {

/// How much larger the projection makes what lies at this w on the stage. The fourth eye is above
/// the camera's target, so the slice keeps its size.
double enlargement(Projection projection, double w);

/// Draws the edges and ridges of everything, projected along the slice's normal. Round bodies have
/// none, and are drawn as shells. Blending must be on. It uses up the slicer's slices.
class ProjectionPainter {
public:
    void paint(const Snapshot& snapshot, Projection projection, const Stage& stage,
               const GhostPainter& ghosts, GpuSlicer& slicer);

private:
    void update_outlines(const Snapshot& snapshot);

    std::map<Revision, Outline> outlines_;
    WirePainter wires_;
    TriangleBatch ridges_;
};

}  // namespace choron
