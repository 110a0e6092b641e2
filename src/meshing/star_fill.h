#pragma once

#include <optional>

#include "geometry/mesh.h"

namespace choron {

/// Cones from the centre of a closed, oriented 4D surface that crosses itself, such as a star
/// polytope's. A grid that fitted in memory would round off all of its points.
///
/// Along each ray the solid ends at the R for which R^4 is the sum of r_out^4 - r_in^4 over the
/// stretches with a winding number. So it is exact wherever the surface can be seen from the
/// centre, and an overhang sinks but keeps its volume. Empty if too much of it overhangs.
std::optional<SolidMesh> fill_star(const SurfaceMesh& surface);

}  // namespace choron
