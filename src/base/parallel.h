#pragma once

#include <cstddef>
#include <functional>

namespace choron {

inline constexpr int kMostThreads = 256;

/// Calls `work(0)` to `work(count - 1)` in any order, on any threads. Calls may nest.
///
/// Results repeat for every thread count as long as callers cut their work into chunks fixed by
/// the data, give each chunk its own output, and add those up in order.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs `work` with `parallel_for` using this many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace choron
