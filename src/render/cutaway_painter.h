#pragma once

#include <vector>

#include "render/camera.h"
#include "render/corners.h"
#include "render/gpu_slicer.h"

namespace choron {

/// The triangles of a piece's cutaway, measured as those of its section are. Each element is shrunk
/// a little so that its neighbours show, and has its colour for its `paint`.
std::vector<Corner> cutaway_corners(const Snapshot& snapshot, const GpuSlicer::Section& section,
                                    const Frame& frame, const Camera& camera, double opening);

}  // namespace choron
