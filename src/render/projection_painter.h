#pragma once

#include <map>

#include "render/ghost_painter.h"
#include "render/wire_painter.h"
#include "snapshot/outline.h"

namespace choron {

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
