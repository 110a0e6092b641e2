#pragma once

#include "bodies/blade.h"
#include "bodies/incision.h"
#include "geometry/cutting/cut.h"

namespace choron {

/// Takes in a blade's next move, and returns the elements that are now to be cut.
Section advance_incision(Incision& incision, const Matter& matter, const Points& x, Blade blade);

}  // namespace choron
