#pragma once

#include <algorithm>

#include "math/types.h"

namespace choron {

/// The t in [0, 1] for which from + t (to - from) is nearest to x. It is 0 if the ends are one
/// point.
inline double nearest_along(const Vec4& from, const Vec4& to, const Vec4& x) {
    const Vec4 way = to - from;
    return way.isZero(0.0) ? 0.0 : std::clamp(way.dot(x - from) / way.squaredNorm(), 0.0, 1.0);
}

inline double distance_to_segment(const Vec4& from, const Vec4& to, const Vec4& x) {
    return (x - from - nearest_along(from, to, x) * (to - from)).norm();
}

}  // namespace choron
