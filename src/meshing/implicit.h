#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// A smooth union of balls and capsules.
struct Implicit {
    /// All within a distance of a segment. The distance changes evenly from one end to the other.
    struct Capsule {
        Vec4 from;
        Vec4 to;
        Eigen::Vector2d radii;
    };

    /// Negative inside, and about the distance from the surface.
    double level(const Vec4& x) const;

    std::vector<Capsule> parts;
    double blend = 0.0;  ///< parts whose surfaces come this near swell to meet
};

/// A grid that is trimmed to the shape, finer than one of so many elements, to be embedded in their
/// cage. Its surface vertices lie a little outside the true surface, to make up for the flat
/// facets. Throws if a part is too thin for any grid of a fair size.
SolidMesh implicit_mesh(const Implicit& shape, int elements);

}  // namespace choron
