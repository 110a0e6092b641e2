#pragma once

#include <vector>

#include "base/error.h"
#include "geometry/mesh.h"

namespace choron {

/// Drops simplices that repeat a vertex, and all but the first of those with the same vertices.
/// With `cancels`, two that lie back to back both go.
template <std::size_t N>
void drop_repeats(std::vector<Simplex<N>>& simplices, bool cancels);

/// If the surface has a rim, joins the vertices that are within a millionth of its size.
template <std::size_t N>
void weld_if_open(Mesh<N>& surface);

/// A closed surface from a 3D file's polygons. Small holes are closed, with a warning. Throws at
/// `place` if they are large.
TriMesh closed_surface(Points vertices, const std::vector<std::vector<int>>& polygons,
                       const Place& place);

}  // namespace choron
