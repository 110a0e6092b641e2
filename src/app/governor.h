#pragma once

#include "render/renderer.h"

namespace choron {

/// Chooses the best picture that the renderer can draw in time.
class Governor {
public:
    explicit Governor(Quality start) : quality_(start) {}

    Quality quality() const { return quality_; }

    /// The part of each side's pixels that is drawn.
    double resolution() const { return resolution_; }

    /// Takes the time of one picture that was drawn as it says.
    void observe(double ms, Extent shown);

private:
    Quality quality_;
    double resolution_ = 1.0;
    double fine_below_ms_ = 3.0;  ///< it halves at each failure, so that the picture settles
    std::vector<double> times_;
};

}  // namespace choron
