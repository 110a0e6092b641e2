#pragma once

#include <optional>

#include "geometry/mesh.h"

// Meshes of the solid inside a closed surface that faces outwards: tetrahedra inside triangles in
// 3D, for N = 3, or pentachora inside tetrahedra, for N = 4. The surface's vertices come first.

namespace choron {

/// Joins each of the surface's elements to the solid's centre, if they can all be seen from there.
template <std::size_t N>
std::optional<Mesh<N + 1>> fill_from_centre(const Mesh<N>& surface);

/// Any solid, exactly, with about so many vertices inside it. Some elements will be slivers, or
/// flat. Where the surface crosses itself, all that it encloses is filled.
///
/// It starts from a Delaunay mesh, which has most of the surface already, once in 3D the creases
/// that it lacks have been halved. The elements that the rest passes through are split along it,
/// and then those outside are dropped. It gives up if that takes too many elements.
template <std::size_t N>
std::optional<Mesh<N + 1>> fill(Mesh<N> surface, int inner_vertices, int most_elements);

}  // namespace choron
