#pragma once

#include <optional>
#include <span>

#include "bodies/state.h"

namespace choron {

/// How far a body can sink along y before it touches the floor or one of the others. It is negative
/// if it must rise out of one, and empty if nothing is below it.
///
/// This is exact for the surfaces as they are drawn. Seen from above, each is a set of tetrahedra
/// in (x, z, w), over which its height is linear. So the least gap between two lies at a corner of
/// their overlap, and each such corner is on an edge of one of them.
std::optional<double> clearance(const Body& body, std::span<const Body> others,
                                std::optional<double> floor);

}  // namespace choron
