#pragma once

#include <string>
#include <string_view>

#include "geometry/polytope.h"

namespace choron {

/// Reads a convex solid in 4OFF, the format of Stella4D and Miratope:
///
///     4OFF
///     vertices faces edges cells    (edges are never listed, so their count is ignored)
///     x y z w                       (a line for each vertex)
///     n v1 ... vn [colour]          (for each face: its vertices, from 0)
///     n f1 ... fn [colour]          (for each cell: its faces, from 0)
///
/// Throws, naming `file` and the line, if the text is malformed or is not a convex solid.
Polytope parse_4off(std::string_view text, const std::string& file);

}  // namespace choron
