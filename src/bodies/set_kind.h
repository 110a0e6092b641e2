#pragma once

#include "bodies/body.h"

namespace choron {

/// Unless it is to be soft, the body takes its rest shape, and keeps its centre and momenta. A
/// half-space stays static.
void set_kind(Body& body, Kind kind);

}  // namespace choron
