#include "base/timing.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace choron {

double quantile(std::vector<double> samples, double fraction) {
    if (samples.empty()) return 0.0;
    const double rank = std::max(1.0, std::ceil(fraction * static_cast<double>(samples.size())));
    const auto sample = samples.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
    std::ranges::nth_element(samples, sample);
    return *sample;
}

}  // namespace choron
