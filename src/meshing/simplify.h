#pragma once

#include "geometry/mesh.h"

namespace choron {

/// Collapses the edges that matter least to a surface's shape, until it has about so many
/// triangles. The vertices that are left do not move.
void simplify(TriMesh& surface, int triangles);

}  // namespace choron
