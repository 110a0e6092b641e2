#pragma once

#include <string>

#include "formats/lines.h"
#include "geometry/budgeted_mesh.h"

// Choron's own mesh file. docs/meshes.md gives the format.

namespace choron {

/// The elements come as they are listed, in either orientation.
BudgetedMesh read_chmesh(Lines lines);

/// Coordinates keep every bit.
std::string format_chmesh(const BudgetedMesh& solid);

}  // namespace choron
