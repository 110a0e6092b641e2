#pragma once

#include <vector>

#include "render/renderer.h"

namespace choron {

/// Adaptive quality and dynamic resolution: chooses the best picture that can be drawn in time.
///
/// It goes by the median time t of a few pictures. A slow fine picture becomes a fast one. If that
/// takes over 40 ms or under 20, then, as time goes with the number of pixels,
///
///     resolution <- resolution sqrt(30 ms / t).
class Governor {
public:
    explicit Governor(Quality start) : quality_(start) {}

    Quality quality() const { return quality_; }

    /// The part of each side's pixels that is drawn.
    double resolution() const { return resolution_; }

    /// Takes the time of one picture that was drawn at the present quality and resolution.
    void observe(double ms, Extent shown);

private:
    Quality quality_;
    double resolution_ = 1.0;
    double fine_below_ms_ = 3.0;  ///< it halves at each failure, so that the picture settles
    std::vector<double> times_;
};

}  // namespace choron
