#pragma once

#include <algorithm>
#include <vector>

namespace choron {

/// Sorts the indices, and drops repeats.
inline void sort_unique(std::vector<int>& indices) {
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

}  // namespace choron
