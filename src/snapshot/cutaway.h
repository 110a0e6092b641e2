#pragma once

#include <vector>

#include "snapshot/snapshot.h"

namespace choron {

/// The slice of one element, or of what cuts have left of it: a convex polyhedron. A sheet's is a
/// single polygon.
struct ElementSection {
    using Polygon = std::vector<Vec3>;  ///< anticlockwise, seen from outside

    std::vector<Polygon> faces;
    Vec3 centre;
    double value;  ///< the mean of `Interior::values` over the element
};

/// The slices of a piece's elements by the space w = 0 of `frame`. Seen along `towards_eye`, the
/// nearest part of the piece is left out: `opening` is from 0 to 1. A piece with no interior has
/// none.
std::vector<ElementSection> cut_away(const Snapshot::Piece& piece, const Frame& frame,
                                     const Vec3& towards_eye, double opening);

}  // namespace choron
