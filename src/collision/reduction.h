#pragma once

#include <vector>

#include "bodies/solver_cache.h"

namespace choron {

/// A point that may join a manifold.
struct Candidate {
    Vec4 position;
    double gap;
    Features features;
    double least_gap = gap;  ///< during the step
    int index = 0;           ///< for the caller's use
    double spacing = 0.0;    ///< from those that have been kept
};

/// Contact reduction: keeps at most `kMostManifoldPoints`. The first is the deepest, and each next
/// one the furthest from those before, less a penalty for its gap. Those that will close go before
/// any others. Distance is measured across the normal, since a point above another adds nothing to
/// the support.
void reduce(std::vector<Candidate>& candidates, const Vec4& normal, double slop);

}  // namespace choron
