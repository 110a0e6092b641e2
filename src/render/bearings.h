#pragma once

#include <array>
#include <string>
#include <vector>

#include "render/camera.h"

// What tells where the slice is, in the window and in films alike.

namespace choron {

/// One of the world's axes in the compass. As it leaves the slice it grows short, and comes to rest
/// in the middle.
struct Needle {
    bool is_hollow() const { return std::abs(hidden) > 0.71; }

    int axis;
    Vec2 tip;       ///< in radii from the middle, to the right and down
    double depth;   ///< away from the eye
    double hidden;  ///< its part along the slice's normal
};

/// The furthest comes first.
std::array<Needle, 4> needles_of(const Mat4& axes, const Camera& camera);

/// 1, 2 or 5 times a power of ten, which divides the length into about four.
double tick_spacing(double length);

/// The multiples of the spacing from `low` to `high`, and at most a thousand.
std::vector<double> ticks_between(double low, double high, double spacing);

/// Such as "w = 0.25 m    XW 30°    YW 0°    ZW 0°".
std::string readout_of(const Frame& slice);

}  // namespace choron
