#pragma once

#include <vector>

#include "geometry/mesh.h"

// Round solids, each a grid that is bent into shape and centred on the origin. Their surface
// vertices lie a little outside the true surface, so that they have its volume exactly.

namespace choron {

using Radii = Eigen::Vector2d;

/// A ball in xyz, times a length in w.
SolidMesh spherinder_mesh(double radius, double length, int elements);

/// A disc in xy, times a rectangle in zw.
SolidMesh cubinder_mesh(double radius, const Eigen::Vector2d& size, int elements);

/// A disc in xy, times one in zw.
SolidMesh duocylinder_mesh(const Radii& radii, int elements);

/// All within `radius` of a circle in xz, which must be larger.
SolidMesh spheritorus_mesh(double radius, double ring, int elements);

/// All within `radius` of a sphere in xyz, which must be larger. It can be linked with a
/// spheritorus.
SolidMesh torisphere_mesh(double radius, double sphere, int elements);

/// All within `radius` of the product of a circle in xy and one in zw, which must be larger.
SolidMesh tiger_mesh(double radius, const Radii& rings, int elements);

/// A ball's sweep along a smooth curve through the points, with flat ends. It is not centred. Where
/// the curve bends more tightly than the radius, elements are inside out.
SolidMesh noodle_mesh(double radius, const std::vector<Vec4>& points, int elements);

}  // namespace choron
