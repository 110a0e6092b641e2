#pragma once

#include "geometry/mesh.h"

namespace choron {

/// The Delaunay mesh of points in 3D, for N = 4, or in 4D, for N = 5. Its vertices are the points,
/// and then N more that lie far outside them. Where points share a sphere there may be flat
/// elements, which are oriented like their neighbours. Throws if Qhull fails.
template <std::size_t N>
Mesh<N> delaunay(const Points& points);

}  // namespace choron
