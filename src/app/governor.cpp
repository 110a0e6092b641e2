#include "app/governor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/timing.h"

namespace choron {
namespace {

constexpr std::size_t kPicturesJudged = 7;
constexpr double kSlowestFineMs = 20.0;
constexpr double kSlowestFastMs = 40.0;

/// A picture with fewer is too blurred to be worth its speed.
constexpr double kFewestPixels = 3.5e5;

}  // namespace

void Governor::observe(double ms, Extent shown) {
    times_.push_back(ms);
    if (times_.size() < kPicturesJudged) return;
    const double usual = quantile(std::exchange(times_, {}), 0.5);

    if (quality_ == Quality::kFine) {
        if (usual <= kSlowestFineMs) return;
        quality_ = Quality::kFast;
        fine_below_ms_ /= 2.0;
    } else if (resolution_ == 1.0 && usual < fine_below_ms_) {
        quality_ = Quality::kFine;
    } else if (usual > kSlowestFastMs || usual < kSlowestFastMs / 2.0) {
        const double least = std::sqrt(kFewestPixels / shown.width / shown.height);
        resolution_ *= std::sqrt(0.75 * kSlowestFastMs / usual);
        resolution_ = std::min(1.0, std::max(least, resolution_));
    }
}

}  // namespace choron
