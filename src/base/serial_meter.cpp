#include "base/serial_meter.h"

#include <algorithm>
#include <utility>

#include "base/timing.h"

namespace choron {

void SerialMeter::run(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr double kThreads = 16.0;
    const double before = std::exchange(parallel_ms_, 0.0);
    const Stopwatch stopwatch;
    double longest = 0.0;  // item, on that many threads
    double done = 0.0;
    for (std::size_t i = 0; i < count; ++i) {
        work(i);
        const double now = stopwatch.ms();
        const double own = now - std::exchange(done, now);
        const double parallel = std::exchange(parallel_ms_, 0.0);
        longest = std::max(longest, own - parallel + parallel / kThreads);
    }
    const double shared = std::max(longest, done / kThreads);
    parallel_ms_ = before + (done - shared) * kThreads / (kThreads - 1.0);
}

}  // namespace choron
