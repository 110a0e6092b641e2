#pragma once

#include "bodies/state.h"
#include "scene/reading/table.h"

namespace choron {

/// Reads a [[joint]] table, and puts its ends on the state's bodies as they are now.
Joint read_joint(const Table& table, const State& state);

}  // namespace choron
