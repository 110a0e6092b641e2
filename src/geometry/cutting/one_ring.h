#pragma once

#include <span>
#include <vector>

#include "geometry/cut_mesh.h"

namespace choron {

/// All that a cut through some elements can touch, found in one pass so that the stages of the cut
/// need look no further. The two lips of an old gash share their faces but not their vertices, so
/// nearness goes by the vertices' origins.
struct OneRing {
    OneRing(const CutMesh& cut_mesh, std::span<const int> crossed);

    /// Takes in the elements and facets that have been added since.
    void extend(const CutMesh& cut_mesh);

    std::vector<char> shared_corners;  ///< for each element, how many it has with the crossed ones
    std::vector<int> elements;         ///< those that have any
    std::vector<int> facets;           ///< those whose inner element has any
    int known_facets = 0;              ///< how many the mesh had when it was last looked at
};

}  // namespace choron
