#pragma once

#include <vector>

#include "geometry/box_tree.h"
#include "geometry/mesh.h"

namespace choron {

/// How many times a closed surface goes round a point: 1 inside a solid, and 0 outside it. The
/// surface is triangles in 3D for N = 3, or tetrahedra in 4D for N = 4.
template <std::size_t N>
class Winding {
public:
    explicit Winding(const Mesh<N>& surface);

    int at(const Vec4& point) const;

    struct Crossing {
        int element;
        int sign;  ///< 1 where the ray leaves the solid, and -1 where it enters
    };

    /// Of one ray from the point.
    std::vector<Crossing> crossings(const Vec4& point) const;

private:
    Mesh<N> sheared_;
    BoxTree tree_;
};

}  // namespace choron
