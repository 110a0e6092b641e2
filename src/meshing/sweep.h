#pragma once

#include <functional>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// How a 3D model moves through the fourth dimension.
struct Sweep {
    int layers = 1;

    /// Where a vertex is, from 0 at the start to 1 at the end.
    std::function<Vec4(int vertex, double along)> place;

    std::vector<bool> stays;  ///< the vertices that never move, or empty
    bool is_closed = false;   ///< it ends where it began
};

/// The solid that the model passes through, in conforming layers of four pentachora for each
/// tetrahedron. Its vertices are the model's, in order, for one end of a layer after another.
SolidMesh swept(const TetMesh& model, const Sweep& sweep);

/// A ring of so many straight segments encloses a circle's area if its corners are this many times
/// as far out: sqrt(a / sin a), where a = 2 pi / segments.
double equal_area_scale(int segments);

}  // namespace choron
