#pragma once

#include <chrono>
#include <vector>

namespace choron {

/// Wall time, for reports only: nothing that is simulated may depend on it.
class Stopwatch {
public:
    double ms() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// The nearest-rank quantile: the least sample that is at or above this fraction of them all.
/// It is 0 when there are no samples.
double quantile(std::vector<double> samples, double fraction);

}  // namespace choron
