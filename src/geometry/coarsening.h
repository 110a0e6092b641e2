#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// A closed surface with fewer tetrahedra than another, on some of the same vertices.
struct CoarseSurface {
    std::vector<Tetrahedron> tetrahedra;

    /// For each, the fine one that it grew from. That one's normal serves for it, since its own is
    /// wild if it is thin and the surface bends.
    std::vector<int> seeds;
};

struct Coarseness {
    double spacing;    ///< a vertex merges into one that is nearer than this
    double tolerance;  ///< by which the surface may leave its place
};

/// How far a tetrahedron is from lying flat across a normal.
inline double thickness(const Points& x, const Tetrahedron& corners, const Vec4& normal) {
    Vec4 heights;
    for (int i = 0; i < 4; ++i) heights[i] = normal.dot(x.col(corners[i]));
    return heights.maxCoeff() - heights.minCoeff();
}

/// Collapses edges, each into one of its ends, where the surface is flat, or along a straight
/// crease. The two lips of a slit stay apart.
CoarseSurface coarsened(const SurfaceMesh& fine, Coarseness coarseness);

}  // namespace choron
