#pragma once

#include <vector>

#include "geometry/cutting/cut.h"
#include "geometry/cutting/one_ring.h"

namespace choron {

/// Looks at the corners of the changed elements, and gives each group of elements that hangs
/// together round one a vertex of its own. The stiffest group keeps the old vertex. Elements that
/// get a new one are added to `changed`.
void split_vertices(Fragment& fragment, const LevelSet& level_set, const OneRing& ring,
                    std::vector<int>& changed);

}  // namespace choron
