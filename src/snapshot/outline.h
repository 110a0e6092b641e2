#pragma once

#include <vector>

#include "snapshot/snapshot.h"

namespace choron {

/// Where a skin is not smooth, on its own vertices. A 4D surface creases along 2D ridges, and its
/// edges are where three or more of those meet. Nothing of the mesh within a face shows.
struct Outline {
    explicit Outline(const Skin& skin);

    std::vector<Triangle> ridges;  ///< with a sheet's rim
    std::vector<Simplex<2>> segments;
    bool is_curved = false;  ///< whether it also bends between the ridges

    /// The vertices at which edges end or meet.
    std::vector<int> corners() const;
};

}  // namespace choron
