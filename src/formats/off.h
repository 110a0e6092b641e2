#pragma once

#include <string>
#include <variant>

#include "formats/model_file.h"
#include "geometry/polytope.h"

namespace choron {

/// Reads Geomview's 3D OFF, or a solid in 4OFF, the format of Stella4D and Miratope:
///
///     4OFF
///     vertices faces edges cells    (edges are never listed, so their count is ignored)
///     x y z w                       (a line for each vertex)
///     n v1 ... vn [colour]          (for each face: its vertices, from 0)
///     n f1 ... fn [colour]          (for each cell: its faces, from 0)
///
/// Throws, naming the file and the line, if the text is malformed or a cell is bent or unmatched.
std::variant<ModelFile, Polytope> read_off(Lines lines);

/// Each tetrahedron is a cell. Coordinates keep every bit.
std::string format_4off(const SurfaceMesh& boundary);

}  // namespace choron
