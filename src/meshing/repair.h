#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// Drops simplices that repeat a vertex. Of those with the same vertices it keeps the first that
/// faces as most do. With `cancels`, all go if as many face each way.
template <std::size_t N>
void drop_repeats(std::vector<Simplex<N>>& simplices, bool cancels);

/// If the surface has a rim, joins the vertices that are within a millionth of its size.
template <std::size_t N>
void weld_if_open(Mesh<N>& surface);

/// A 3D file's polygons as triangles, welded if they are open.
TriMesh triangulated(Points vertices, const std::vector<std::vector<int>>& polygons);

struct Lids {
    std::size_t holes = 0;
    std::size_t edges = 0;
    double share = 0.0;  ///< their area, over that of the surface
};

/// Gives each hole of an oriented surface the lid of least area.
Lids close_holes(TriMesh& surface);

/// In 4D, a lid is a cone from the middle of its rim. Its `edges` are triangles.
Lids close_holes(SurfaceMesh& surface);

}  // namespace choron
