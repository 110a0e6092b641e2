#pragma once

#include "base/error.h"
#include "geometry/mesh.h"

// Checks and orients what a file gives. A surface is triangles in 3D for N = 3, or tetrahedra in 4D
// for N = 4. All of this throws at `place` if there is no solid to be had.

namespace choron {

/// The volume inside an oriented surface.
template <std::size_t N>
double volume_inside(const Mesh<N>& surface);

/// Makes each closed shell face out of the solid. One that lies inside another is a cavity.
template <std::size_t N>
void face_outwards(Mesh<N>& surface, const Place& place);

/// A surface that crosses itself a little is let pass with a warning, and so is any with `merges`.
/// Returns whether it crosses itself at all.
template <std::size_t N>
bool check_crossings(const Mesh<N>& surface, bool merges, const Place& place);

/// Orients a volume mesh, of tetrahedra in 3D or of pentachora, and drops repeated elements. Flat
/// ones stay, and agree with their neighbours.
template <std::size_t N>
void orient_solid(Mesh<N>& mesh, const Place& place);

}  // namespace choron
