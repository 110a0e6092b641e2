#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace choron {

/// What a constraint's force may be along its normal. A contact's can only push.
struct ForceRange {
    /// A motor's, or with no bound a bilateral constraint's.
    static ForceRange either_way(double bound = std::numeric_limits<double>::infinity()) {
        return {-bound, bound};
    }

    bool can_pull() const { return least < 0.0; }
    bool is_bounded() const { return std::isfinite(most); }
    bool has_within(double force) const { return least < force && force < most; }
    double clamp(double force) const { return std::min(std::max(least, force), most); }

    double least = 0.0;
    double most = std::numeric_limits<double>::infinity();
};

}  // namespace choron
