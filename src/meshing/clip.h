#pragma once

#include <functional>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// What of a mesh lies where `levels` is not positive. `crossing(a, b)` says what part of the way
/// along an edge it is zero. The new vertices' levels are appended, and no vertex is dropped.
template <std::size_t N>
Mesh<N> clipped(Mesh<N> mesh, std::vector<double>& levels,
                const std::function<double(int, int)>& crossing);

}  // namespace choron
