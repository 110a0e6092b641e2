#pragma once

#include "geometry/mesh.h"

namespace choron {

/// Bisects the mesh's longest edge, in every element round it, until there are at least this
/// many elements, or every edge is short enough. The mesh stays conforming and keeps its shape and
/// its old vertices.
template <std::size_t N>
void refine(Mesh<N>& mesh, int elements, double short_enough = 0.0);

}  // namespace choron
