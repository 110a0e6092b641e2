#pragma once

#include <vector>

#include "geometry/cutting/cut.h"
#include "geometry/cutting/one_ring.h"

namespace choron {

/// Gives cut matter its surface. That is the old one, but for the level set's elements, the other
/// `changed` ones, and their neighbours whose facets have gained points.
void resurface(CutMesh& cut_mesh, const CutMesh& old, const LevelSet& level_set,
               const OneRing& ring, const std::vector<int>& changed);

}  // namespace choron
