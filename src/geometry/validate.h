#pragma once

#include <optional>
#include <string>

#include "geometry/mesh.h"

namespace choron {

/// Why a mesh cannot be simulated. The cause completes the sentence "element N ...".
struct MeshFault {
    int element;
    std::string cause;
};

/// The first element that is thinner than a millionth of its longest edge. Single precision
/// could not tell its strain from rounding.
std::optional<MeshFault> find_flat_element(const SolidMesh& mesh);

/// How near a simplex is to a regular one, which has 1: its volume, to the power of an area, over
/// the sum of its squared edges (the mean ratio). A cell of a cubic grid has 0.67 in 4D.
double quality(const Points& x, const Pentachoron& element);  ///< 0 if it is inside out
double quality(const Points& x, const Tetrahedron& element);

template <std::size_t N>
double worst_quality(const Mesh<N>& mesh) {
    double worst = 1.0;
    for (const Simplex<N>& element : mesh.elements)
        worst = std::min(worst, quality(mesh.vertices, element));
    return worst;
}

/// The first element that is flat, is inside out, or overlaps another across a facet.
std::optional<MeshFault> find_fault(const SolidMesh& mesh);

}  // namespace choron
