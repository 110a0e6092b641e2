#pragma once

#include <span>

#include "collision/collision_mesh.h"

namespace choron {

/// Numbers a solid mesh's cut faces and other large flat parts, where all of it lies behind them.
/// `face_of` must start as all `kNoFace`. `cuts` has the cut that made each tetrahedron, or 0.
void find_flat_faces(CollisionMesh& mesh, std::span<const int> cuts);

/// Marks the leaves that have some of the solid well in front of them, as the lips of a gash have.
/// No other can touch its own piece, until that is far from an affine copy of its shape.
void find_hollows(CollisionMesh& mesh);

}  // namespace choron
