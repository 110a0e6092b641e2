#pragma once

#include <array>

#include "geometry/mesh.h"

// Meshes of simple solids, centred on the origin. `elements` is a wish: no shape has fewer than
// its coarsest mesh.

namespace choron {

/// The number of elements that a shape has unless it is asked for another.
inline constexpr int kDefaultElements = 6144;

using GridCells = std::array<int, 4>;

/// A grid of tesseracts, each cut into 24 pentachora, one for each order of the axes (Kuhn).
/// The cuts are mirrored about the middle. Otherwise the box would lean along their diagonal.
SolidMesh box_mesh(const Vec4& size, const GridCells& cells);

/// The grid with about this many elements whose cells are closest to tesseracts.
GridCells box_cells(const Vec4& size, int elements);

/// Takes the cube [-1, 1]^4 to the unit ball, and so each cube of fewer axes to its own ball. The
/// middle stays as it is.
Vec4 cube_to_ball(const Vec4& x);

/// A ball with its exact volume, pi^2 r^4 / 2. The surface's vertices lie a little outside the
/// sphere, to make up for the flat facets between them.
SolidMesh ball_mesh(double radius, int elements);

/// A ball with a round cavity, with its exact volume.
SolidMesh hollow_ball_mesh(double radius, double cavity_radius, int elements);

/// The half of that below y = 0.
SolidMesh bowl_mesh(double radius, double cavity_radius, int elements);

/// A flat sheet in the hyperplane y = 0, with this size and this many cubes along x, z and w. It is
/// the top of a `box_mesh`, so each cube is six tetrahedra.
SurfaceMesh sheet_mesh(const Vec3& size, const std::array<int, 3>& cells);

/// The grid for a sheet of about this many elements whose cells are closest to cubes.
std::array<int, 3> sheet_cells(const Vec3& size, int elements);

/// The product of a regular polygon in xy and another in zw, given their circumradii. It stands
/// on a flat side. The coarsest mesh has 6 sides[0] sides[1] elements.
SolidMesh duoprism_mesh(const std::array<int, 2>& sides, const std::array<double, 2>& radii,
                        int elements);

}  // namespace choron
