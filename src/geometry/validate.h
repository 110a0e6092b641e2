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

/// The first element that is flat, is inside out, or overlaps another across a facet.
std::optional<MeshFault> find_fault(const SolidMesh& mesh);

}  // namespace choron
