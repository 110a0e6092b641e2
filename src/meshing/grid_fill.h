#pragma once

#include <functional>

#include "geometry/mesh.h"
#include "math/box.h"

namespace choron {

/// It may be called from any thread.
using IsInside = std::function<bool(const Vec4&)>;

/// Points that are spread evenly over a box.
std::vector<Vec4> samples_in(const Box& box, int count = 4000);

/// A grid of about so many elements, trimmed to what is inside: tetrahedra in 3D for N = 3, or
/// pentachora for N = 4. It rounds off creases, and loses what is thinner than a cell.
template <std::size_t N>
Mesh<N + 1> fill_on_grid(const Box& box, const IsInside& is_inside, int elements);

}  // namespace choron
