#pragma once

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"

namespace choron {

/// The hyperplane that keeps two convex shapes apart while one slides past the other in a straight
/// line, by conservative advancement. `look(t)` gives the best one at the share t of the way, as
/// anything that has the `gap` along its normal at the start, and the `end_gap`.
///
/// If they hit, it is the one at the time of impact. If they only graze, it is one that is in
/// nobody's way. Any earlier one would stop a box at the seam between two flush slabs.
template <class Look>
auto sweep(const Look& look, double slop) {
    constexpr int kMostAdvances = 10;
    const double graze = kGraze * slop;
    auto found = look(0.0);
    double time = 0.0;
    for (int i = 0; i < kMostAdvances && found.end_gap < -graze; ++i) {
        if (std::lerp(found.gap, found.end_gap, time) < -0.9 * graze) break;
        time = (found.gap + graze) / (found.gap - found.end_gap);
        found = look(time);
    }
    if (found.end_gap < std::min(0.0, found.gap) && found.end_gap >= -graze) {
        if (const auto last = look(1.0); last.end_gap > found.end_gap + kSolverTolerance * slop) {
            found = last;
            time = 1.0;
        }
    }
    if (time == 0.0) return found;
    const bool grazes = found.end_gap >= -graze;
    const double lift = std::max({0.0, -found.gap, grazes ? -found.end_gap : 0.0});
    found.gap += lift;
    found.end_gap += lift;
    return found;
}

}  // namespace choron
