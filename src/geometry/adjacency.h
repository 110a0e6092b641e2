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

/// The facets that belong to one element only, pointing out of it, on the mesh's own vertices.
template <std::size_t N>
Mesh<N - 1> outer_facets(const Mesh<N>& mesh) {
    const auto neighbours = find_neighbours(mesh.elements);
    Mesh<N - 1> outer{.vertices = mesh.vertices};
    for (std::size_t e = 0; e < neighbours.size(); ++e) {
        for (std::size_t corner = 0; corner < N; ++corner) {
            if (neighbours[e][corner] == kNoNeighbour)
                outer.elements.push_back(facet(mesh.elements[e], corner));
        }
    }
    return outer;
}

/// What is left of a sum of oriented simplices when opposite ones have cancelled, in the order of
/// their sorted vertices.
template <std::size_t N>
std::vector<Simplex<N>> cancel_opposites(const std::vector<Simplex<N>>& simplices);

/// The boundary of a sum of triangles. It is empty if they are closed.
std::vector<Simplex<2>> open_edges(const std::vector<Triangle>& triangles);

/// The sets of elements that hang together across facets which have just two sides.
struct Patches {
    std::vector<int> of_element;
    std::vector<bool> is_open;  ///< whether the patch has a rim
    bool is_one_sided = false;  ///< some patch cannot be oriented, like a Moebius strip
};

/// Reverses elements until each agrees with the first of its patch.
template <std::size_t N>
Patches orient_alike(std::vector<Simplex<N>>& elements);

/// The parts of a mesh that share no vertex, each with its vertices and elements in their old
/// order. Vertices that no element uses are left out.
template <std::size_t N>
std::vector<Mesh<N>> connected_pieces(const Mesh<N>& mesh);

}  // namespace choron
