#pragma once

#include "bodies/solid.h"
#include "geometry/coarsening.h"

namespace choron {

/// What contact sees of a soft solid's surface. A cut leaves some seventy tetrahedra in each cell
/// of its face, and a cage carries thousands, but they have only the ways to move that the
/// simulated vertices give them. So the points that are weighted mostly to one vertex, its *zone*,
/// are merged into a few samples: one for each flat part, ridge, edge and corner there.
///
/// That is vertex clustering (Rossignac and Borrel 1993). It takes one pass, and what it leaves is
/// still closed, though a thin tetrahedron may be turned over.
CoarseSurface sample_surface(const Solid& solid);

}  // namespace choron
