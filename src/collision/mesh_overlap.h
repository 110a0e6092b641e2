#pragma once

#include <vector>

#include "collision/mesh_search.h"

// For pieces that are deep in each other, where no pair of features says how they came to be so.

namespace choron {

/// Proximities that all have one normal: the direction in which the overlap shrinks fastest. Each
/// is a buried point on one side, and nothing on the other. Both meshes must be refitted.
std::vector<Proximity> find_overlap(const SweptMesh& first, const SweptMesh& second);

/// For the points of a surface that are buried in its own piece: the shortest ways out.
std::vector<Proximity> find_overlap(const SweptMesh& swept);

/// How far a point lies inside a refitted mesh, or zero.
double depth_in(const SweptMesh& swept, const Vec4& point);

}  // namespace choron
