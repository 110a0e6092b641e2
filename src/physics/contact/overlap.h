#pragma once

#include <vector>

#include "physics/contact/encounter.h"

// For pieces that are deep in each other, where no pair of features says how they came to be so.

namespace choron {

/// Encounters that all have one normal: the direction in which the overlap shrinks fastest. Each
/// is a buried point on one side, and nothing on the other. Both hulls must be wrapped.
std::vector<Encounter> find_overlap(const SweptHull& first, const SweptHull& second);

/// For the points of a surface that are buried in its own piece: the shortest ways out.
std::vector<Encounter> find_overlap(const SweptHull& hull);

/// How far a point lies inside a wrapped hull, or zero.
double depth_in(const SweptHull& hull, const Vec4& point);

/// The same for the deepest point of the first surface. The two may be the same.
double deepest_in(const SweptHull& first, const SweptHull& second);

}  // namespace choron
