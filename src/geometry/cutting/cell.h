#pragma once

#include <vector>

#include "geometry/cut_mesh.h"

namespace choron {

/// A facet's face, pointing out of this one of its two elements.
inline Face outward_face(const Facet& facet, int element) {
    return facet.inner == element ? facet.face : -facet.face;
}

/// A simplex inside an element: its corners' barycentric coordinates, as columns. Its determinant
/// is its signed part of the element's volume. On a sheet the last column is the unit one.
using InnerSimplex = Mat5;

/// The cone from `apex` over these facets of an element's cell, as simplices.
std::vector<InnerSimplex> cone(const CutMesh& cut_mesh, int element, const Vec5& apex,
                               const Chain& facets);

/// The same from the cell's own oldest point, which leaves out the simplices that would be flat.
std::vector<InnerSimplex> triangulate_cell(const CutMesh& cut_mesh, int element,
                                           const Chain& facets);

/// A simplex's signed part of its element's volume.
inline double share_of(const InnerSimplex& simplex) {
    return Mat4(simplex.bottomRightCorner<4, 4>().colwise() - simplex.col(0).tail<4>())
        .determinant();
}

}  // namespace choron
