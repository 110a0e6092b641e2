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

/// Why a polytope is not a convex solid. The cause completes the sentence "cell N ...".
struct PolytopeFault {
    int cell;
    std::string cause;
};

/// The first cell that keeps the polytope from being one closed, convex solid. Coordinates may be
/// off by a thousandth of its size, as in files that were written with few digits.
std::optional<PolytopeFault> find_fault(const Polytope& polytope);

/// The coarsest mesh of a convex polytope: its boundary is cut into tetrahedra, and each is
/// joined to the centre.
SolidMesh fill_convex(const Polytope& polytope);

}  // namespace choron
