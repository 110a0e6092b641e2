#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace choron {

inline constexpr int kMostThreads = 256;

/// Calls `work(0)` to `work(count - 1)` in any order, on any threads. Calls may nest.
///
/// Results repeat for every thread count as long as callers cut their work into chunks fixed by
/// the data, give each chunk its own output, and add those up in order.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// A pass over so many vertices is worth a thread.
inline constexpr std::ptrdiff_t kPointsAtOnce = 4096;

/// Calls `work(first, end)` for ranges of this length that cover 0 to `count`.
template <class Work>
void for_each_range(std::ptrdiff_t count, std::ptrdiff_t length, const Work& work) {
    if (count <= length) return work(0, count);
    parallel_for((count + length - 1) / length, [&](std::size_t range) {
        const std::ptrdiff_t first = static_cast<std::ptrdiff_t>(range) * length;
        work(first, std::min(count, first + length));
    });
}

/// The sum, in order, of what it returns for ranges of `kPointsAtOnce`.
template <class Work>
auto sum_over_ranges(std::ptrdiff_t count, const Work& work) {
    if (count <= kPointsAtOnce) return work(0, count);
    std::vector<decltype(work(0, 0))> parts((count + kPointsAtOnce - 1) / kPointsAtOnce);
    for_each_range(count, kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        parts[first / kPointsAtOnce] = work(first, end);
    });
    for (std::size_t i = 1; i < parts.size(); ++i) parts[0] += parts[i];
    return parts[0];
}

/// Runs `work` with `parallel_for` using this many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace choron
