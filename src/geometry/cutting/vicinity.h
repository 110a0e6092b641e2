#pragma once

#include <span>
#include <vector>

#include "geometry/matter.h"

namespace choron {

/// All that a cut through some elements can touch, found in one pass so that the stages of the cut
/// need look no further. The two lips of an old gash share their faces but not their vertices, so
/// nearness goes by the vertices' origins.
struct Vicinity {
    Vicinity(const Matter& matter, std::span<const int> crossed);

    /// Takes in the elements and walls that have been added since.
    void extend(const Matter& matter);

    std::vector<char> shared_corners;  ///< for each element, how many it has with the crossed ones
    std::vector<int> elements;         ///< those that have any
    std::vector<int> walls;            ///< those whose inner element has any
    int known_walls = 0;
};

}  // namespace choron
