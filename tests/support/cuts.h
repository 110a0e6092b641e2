#pragma once

#include "support/scenes.h"

namespace choron::test {

/// A cut along the whole hyperplane normal . x = offset, where the normal may have any length.
Cut cut_along(const Vec4& normal, double offset);

/// A cut through `centre`, and no further than `radius` from it.
Cut gash(const Vec4& normal, const Vec4& centre, double radius);

/// Checks each piece against what it should be, by other routes than those that made it: its facets
/// join true neighbours, each vertex has mass, and a solid's surface is closed and holds its
/// volume.
void expect_valid(const Body& body);

}  // namespace choron::test
