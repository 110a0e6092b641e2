#pragma once

#include <cstdint>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// Names one topology. No two share a revision, so it can key any cache.
using Revision = std::uint64_t;

Revision new_revision();

/// A solid's surface at rest. It changes only with topology.
struct Skin {
    SurfaceMesh rest;
    double crease_angle = 0.0;  ///< in radians; gentler bends stand for a smooth surface
    std::vector<int> cuts;      ///< for each tetrahedron, the cut that made it or 0; or empty
    bool is_sheet = false;      ///< it encloses nothing, and has no inner side
    Revision revision = new_revision();
};

}  // namespace choron
