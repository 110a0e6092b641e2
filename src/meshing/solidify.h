#pragma once

#include "base/error.h"
#include "geometry/mesh.h"

namespace choron {

/// A boundary with fewer vertices than these is taken to have flat faces, and not to stand for a
/// curved one.
template <std::size_t N>
inline constexpr int kFewVertices = N == 3 ? 150 : 1000;

struct FillOptions {
    Place place;
    int inner_vertices = 0;         ///< at most
    bool expects_overlaps = false;  ///< so that they are merged without a notice
};

/// The solid inside any surface, as a file gives it: triangles in 3D for N = 3, or tetrahedra for
/// N = 4. It is exact if that can be had, and otherwise follows the winding number, with a warning.
/// Throws if the surface encloses nothing.
template <std::size_t N>
Mesh<N + 1> solidified(Mesh<N> surface, const FillOptions& options);

}  // namespace choron
