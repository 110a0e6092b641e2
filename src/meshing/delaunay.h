#pragma once

#include "geometry/mesh.h"
#include "math/hyperplane.h"

namespace choron {

/// The Delaunay mesh of points in 3D, for N = 4, or in 4D, for N = 5. Its vertices are the points,
/// and then N more that lie far outside them. Where points share a sphere there may be flat
/// elements, which are oriented like their neighbours. Throws if Qhull fails.
template <std::size_t N>
Mesh<N> delaunay(const Points& points);

/// The faces of the convex hull of points in N dimensions. A flat one may come several times.
template <std::size_t N>
std::vector<Hyperplane> convex_hull(const Points& points);

}  // namespace choron
