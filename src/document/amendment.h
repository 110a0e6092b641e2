#pragma once

#include <vector>

#include "document/set_up.h"

// How a world that is running follows the edits of its set-up.

namespace choron {

/// The bodies of `to` that are new, or whose shape, place, motion or pins differ.
BodyIds rearranged_bodies(const SetUp& from, const SetUp& to);

/// The commands for a world whose settings, materials and looks are those of `from`. Afterwards it
/// has those of `to`, and its set of bodies and joints. The `replaced` are as they are in `source`,
/// and all else goes on as it was.
std::vector<Command> amendments(const State& from, const State& to, const BodyIds& replaced,
                                const State& source, bool ends_future);

/// A set-up whose bodies have been restated from this world, and are still to move as they do
/// there.
State with_motion_of(const State& world, State set_up);

}  // namespace choron
