#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "base/serial_meter.h"

namespace choron {

inline constexpr int kMostThreads = 256;

/// The part of `parallel_for` that knows of threads.
void share_out(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(0)` to `work(count - 1)` in any order, on any threads. Calls may nest.
///
/// Results repeat for every thread count as long as callers cut their work into chunks fixed by
/// the data, give each chunk its own output, and add those up in order.
template <class Work>
void parallel_for(std::size_t count, const Work& work) {
    if (count <= 1) {
        if (count == 1) work(std::size_t{0});
    } else if (SerialMeter* const meter = SerialMeter::current()) {
        meter->run(count, std::cref(work));
    } else {
        share_out(count, std::cref(work));
    }
}

/// A pass over so many vertices is worth a thread.
inline constexpr std::ptrdiff_t kPointsAtOnce = 2560;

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

/// Calls `work(i)` for each of so many vertices, or things as cheap.
template <class Work>
void for_each_point(std::ptrdiff_t count, const Work& work) {
    for_each_range(count, kPointsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) work(i);
    });
}

/// A pass over so many constraints, or things as dear, is worth a thread.
inline constexpr std::ptrdiff_t kItemsAtOnce = 128;

/// Calls `work(item)` for each of those.
template <class Items, class Work>
void for_each_of(Items&& items, const Work& work) {
    for_each_range(std::ssize(items), kItemsAtOnce, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        for (std::ptrdiff_t i = first; i < end; ++i) work(items[i]);
    });
}

/// The sum of `term(i)` over so many vertices, of which there is at least one.
template <class Term>
auto sum_over_points(std::ptrdiff_t count, const Term& term) {
    return sum_over_ranges(count, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        auto sum = term(first);
        for (std::ptrdiff_t i = first + 1; i < end; ++i) sum += term(i);
        return sum;
    });
}

/// The largest `term(i)` over the same, or zero. A NaN wins.
template <class Term>
double largest_over_points(std::ptrdiff_t count, const Term& term) {
    struct Largest {
        void operator+=(Largest other) {
            if (other.value > value || std::isnan(other.value)) value = other.value;
        }
        double value;
    };
    if (count == 0) return 0.0;
    return sum_over_points(count, [&](std::ptrdiff_t i) { return Largest{term(i)}; }).value;
}

/// Calls `work(first, end, found)` for ranges of this length, and appends what each finds, in
/// order.
template <class Item, class Work>
void collect_over_ranges(std::ptrdiff_t count, std::ptrdiff_t length, std::vector<Item>& found,
                         const Work& work) {
    if (count <= length) return work(0, count, found);
    std::vector<std::vector<Item>> parts((count + length - 1) / length);
    for_each_range(count, length, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        work(first, end, parts[first / length]);
    });
    for (const std::vector<Item>& part : parts) found.insert(found.end(), part.begin(), part.end());
}

/// For work that holds a lock. While it waits for a loop, its thread takes up no other work, which
/// might want the same lock.
void in_isolation(const std::function<void()>& work);

/// Runs `work` with `parallel_for` using this many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace choron
