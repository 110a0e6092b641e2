#pragma once

#include "geometry/cut_mesh.h"
#include "geometry/nearest_point.h"

namespace choron {

/// The point of the matter, with its vertices at x, that is nearest to `target`. The parts of
/// elements that cuts have emptied do not count.
NearestPoint locate(const CutMesh& cut_mesh, const Points& x, const Vec4& target);

}  // namespace choron
