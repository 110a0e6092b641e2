#pragma once

#include "bodies/body.h"
#include "linalg/sparse.h"

namespace choron {

/// K, with four rows for each of these ascending vertices. Every elastic model has the same one.
SymmetricMatrix rest_stiffness(const Solid& solid, const std::vector<Material>& materials,
                               std::span<const int> vertices);

}  // namespace choron
