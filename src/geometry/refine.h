#pragma once

#include "geometry/mesh.h"

namespace choron {

/// Bisects the mesh's longest edge, in every element round it, until there are at least this
/// many elements. The mesh stays conforming and keeps its shape and its old vertices.
void refine(SolidMesh& mesh, int elements);

}  // namespace choron
