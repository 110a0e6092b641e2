#pragma once

#include <optional>

#include "base/error.h"
#include "bodies/body.h"
#include "math/ball.h"

namespace choron {

/// A part of a body with a material of its own. It has the elements whose centres start within all
/// the limits that are given, in the world's coordinates.
struct RegionSpec {
    Place place;
    std::optional<Box> box;
    std::optional<Ball> ball;
    std::optional<double> rind;  ///< the greatest depth under the surface, at rest
    Frame frame;                 ///< turns and moves the box and the ball
    Material material;
};

/// Throws if it has no element. Where regions overlap, the last one wins.
void add_region(const RegionSpec& region, Body& body);

}  // namespace choron
