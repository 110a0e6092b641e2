#pragma once

#include <vector>

#include "geometry/matter.h"

namespace choron {

/// A wall's face, pointing out of this one of its two elements.
inline Face outward_face(const Wall& wall, int element) {
    return wall.inner == element ? wall.face : -wall.face;
}

/// A simplex inside an element: its corners' barycentric coordinates, as columns. Its determinant
/// is its signed part of the element's volume. On a sheet the last column is the unit one.
using InnerSimplex = Mat5;

/// The cone from `apex` over these walls of an element's cell, as simplices.
std::vector<InnerSimplex> cone(const Matter& matter, int element, const Vec5& apex,
                               const Chain& walls);

/// The same from the cell's own oldest point, which leaves out the simplices that would be flat.
std::vector<InnerSimplex> triangulate_cell(const Matter& matter, int element, const Chain& walls);

/// A simplex's signed part of its element's volume.
inline double share_of(const InnerSimplex& simplex) {
    return Mat4(simplex.bottomRightCorner<4, 4>().colwise() - simplex.col(0).tail<4>())
        .determinant();
}

}  // namespace choron
