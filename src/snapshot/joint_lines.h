#pragma once

#include "bodies/state.h"
#include "snapshot/snapshot.h"

namespace choron {

/// A rope is a line and a spring a coil. Any other joint is a dot, with a ring in each plane in
/// which it turns or a rail along which it slides, and an arm to a body that it does not touch.
Snapshot::JointLines lines_of(const Joint& joint, const State& state);

}  // namespace choron
