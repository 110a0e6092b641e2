#pragma once

#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// In place of a neighbour: the facet lies on the boundary.
inline constexpr int kNoNeighbour = -1;

/// In place of a neighbour: two elements lie on the same side of the facet, so they overlap.
inline constexpr int kOverlap = -2;

/// For each element and corner, the element across the opposite facet.
template <std::size_t N>
std::vector<std::array<int, N>> find_neighbours(const std::vector<Simplex<N>>& elements);

/// The parts of a mesh that share no vertex, each with its vertices and elements in their old
/// order. Vertices that no element uses are left out.
template <std::size_t N>
std::vector<Mesh<N>> connected_pieces(const Mesh<N>& mesh);

}  // namespace choron
