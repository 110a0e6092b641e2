#pragma once

#include <cstdint>
#include <vector>

#include "bodies/solid.h"

namespace choron {

/// What a point of a solid's surface is to contact. A cut face has many more points than ways to
/// move, so most are spare. For each vertex that carries one, the nearest point that rides on it is
/// its *footprint*. A vertex with none would bear no load, and leave its neighbours to be crushed.
enum class PointRole : std::uint8_t { kUncut, kFootprint, kSpare };

std::vector<PointRole> point_roles(const Solid& solid);

}  // namespace choron
