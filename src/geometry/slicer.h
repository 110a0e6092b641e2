#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/triangle_mesh.h"
#include "math/frame.h"

// The CPU slicer. It serves export and picking, and is the twin of shaders/slice.comp.
//
// A slice is the part of a surface in the space w = 0 of a frame, in that frame's x, y and z.
// Vertices within rounding of that space lie in it, and those in it count as above it. So a cell
// that lies in the hyperplane shows if its solid is below, and not if it is above.

namespace choron {

/// How a hyperplane crosses a tetrahedron: the edges that it cuts, in order round the section.
struct SliceCase {
    struct Edge {
        int below;
        int above;
    };
    int count = 0;  ///< 0, 3 or 4
    std::array<Edge, 4> edges{};
};

/// Indexed by a mask whose bit i says that corner i is below.
const std::array<SliceCase, 16>& slice_cases();

/// Puts into the space w = 0 those points that rounding at this scale may have taken out of it.
void snap_to_slice(Points& local, double scale);

/// Where an edge meets that space. It is measured from the upper end, so that a vertex which lies
/// in the space is hit exactly.
inline Vec3 crossing(const Vec4& below, const Vec4& above) {
    const double t = above.w() / (above.w() - below.w());
    return above.head<3>() + t * (below.head<3>() - above.head<3>());
}

/// The slice as loose triangles, three corners each. Neighbours agree on corners to the bit.
std::vector<Vec3> slice_corners(const Points& x, std::span<const Tetrahedron> tetrahedra,
                                const Frame& frame);

inline TriangleMesh slice(const SurfaceMesh& surface, const Frame& frame) {
    return weld(slice_corners(surface.vertices, surface.elements, frame));
}

}  // namespace choron
