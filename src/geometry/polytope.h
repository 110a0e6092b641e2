#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// A 4D polytope, given by its boundary. Nothing in it is oriented.
struct Polytope {
    Points vertices;
    std::vector<std::vector<int>> faces;  ///< polygons: vertices, in order round each
    std::vector<std::vector<int>> cells;  ///< polyhedra: faces, in any order
};

/// Why a polytope bounds no solid. The cause completes the sentence "cell N ...".
struct PolytopeFault {
    int cell;
    std::string cause;
};

/// The first cell that is bent, or has no neighbour across a face. Coordinates may be off by a
/// thousandth of the polytope's size, as in files that were written with few digits.
std::optional<PolytopeFault> find_fault(const Polytope& polytope);

/// Its cells as tetrahedra, which are not oriented. Where a cell is not convex some of them reach
/// outside it, and others take that back. The polytope's vertices come first.
SurfaceMesh triangulate_cells(const Polytope& polytope);

/// The coarsest mesh of a convex polytope: its boundary is cut into tetrahedra, and each is
/// joined to the centre.
SolidMesh fill_convex(const Polytope& polytope);

}  // namespace choron
