#pragma once

#include <limits>
#include <vector>

#include "geometry/embedding.h"
#include "geometry/mesh.h"

namespace choron {

struct NearestPoint {
    int element = -1;
    EmbeddedPoint point;
    double distance = std::numeric_limits<double>::infinity();
};

/// The point of a mesh, with its vertices at x, that is nearest to `target`: the target itself
/// if it lies in an element. Elements may be flat or inside out.
template <std::size_t N>
NearestPoint nearest_point(const Points& x, const std::vector<Simplex<N>>& elements,
                           const Vec4& target);

/// The barycentric weights of a tetrahedron's nearest point.
Vec4 nearest_weights(const Mat4& corners, const Vec4& target);

double distance_to(const Points& x, const Tetrahedron& tetrahedron, const Vec4& target);

}  // namespace choron
