#pragma once

#include "bodies/blade.h"
#include "bodies/incision.h"
#include "geometry/cutting/cut.h"

namespace choron {

/// Takes in a blade's next move, and returns the elements that are now to be cut.
LevelSet advance_incision(Incision& incision, const CutMesh& cut_mesh, const Points& x,
                          Blade blade);

}  // namespace choron
