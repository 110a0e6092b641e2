#pragma once

#include <optional>
#include <vector>

#include "bodies/solid.h"
#include "math/hyperplane.h"

namespace choron {

/// A convex solid of a few flat facets, whatever its mesh. A box is one, and so is all that a knife
/// makes of it.
struct ConvexPolytope {
    /// So that a set of facets is one word.
    static constexpr int kMostFacets = 64;
    static constexpr int kMostVertices = 256;

    /// Empty if the solid is concave, or has too many facets.
    static std::optional<ConvexPolytope> of(const Solid& solid);

    void move_origin_to(const Vec4& point);

    Points vertices;
    std::vector<Hyperplane> facets;  ///< facing out
    std::vector<Simplex<2>> edges;
};

}  // namespace choron
