#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "geometry/polytope.h"

namespace choron {

enum class Regular : std::uint8_t { k5Cell, k8Cell, k16Cell, k24Cell, k120Cell, k600Cell };

inline constexpr std::array<std::string_view, 6> kRegularNames{"5-cell",  "8-cell",   "16-cell",
                                                               "24-cell", "120-cell", "600-cell"};

/// One of the six convex regular polytopes, centred on the origin with a cell facing down (-y),
/// so that it can stand on a floor.
Polytope regular_polytope(Regular kind, double edge);

}  // namespace choron
