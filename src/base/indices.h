#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace choron {

/// 0 to count - 1.
inline std::vector<int> indices(std::size_t count) {
    std::vector<int> result(count);
    std::iota(result.begin(), result.end(), 0);
    return result;
}

/// Sorts the indices, and drops repeats.
inline void sort_unique(std::vector<int>& list) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
}

/// The items at these places, in this order.
template <class T>
std::vector<T> pick_out(const std::vector<T>& items, std::span<const int> places) {
    std::vector<T> result;
    result.reserve(places.size());
    for (const int place : places) result.push_back(items[place]);
    return result;
}

}  // namespace choron
