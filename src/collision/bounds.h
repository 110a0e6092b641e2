#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "linalg/float_points.h"

namespace choron {

/// In the compiler's own vectors, since GCC leaves Eigen's reductions as calls in the searches'
/// inner loops.
[[gnu::always_inline]] inline bool is_nowhere_above(const Eigen::Array4f& a,
                                                    const Eigen::Array4f& b) {
    using Floats = detail::Floats;
    const auto is_below = std::bit_cast<std::array<std::uint64_t, 2>>(
        *reinterpret_cast<const Floats*>(a.data()) <= *reinterpret_cast<const Floats*>(b.data()));
    return (is_below[0] & is_below[1]) == ~std::uint64_t{0};
}

/// A box in floats, which one SIMD register holds a corner of. It starts empty.
struct Bounds {
    Eigen::Array4f min = Eigen::Array4f::Constant(std::numeric_limits<float>::infinity());
    Eigen::Array4f max = -min;

    static Bounds of(const Vec4& a, const Vec4& b) {
        return {a.cwiseMin(b).cast<float>(), a.cwiseMax(b).cast<float>()};
    }
    void add(const Bounds& other) {
        min = min.min(other.min);
        max = max.max(other.max);
    }

    bool meets(const Bounds& other) const {
        return is_nowhere_above(min.max(other.min), max.min(other.max));
    }

    bool holds(const Bounds& other) const {
        return is_nowhere_above(min, other.min) && is_nowhere_above(other.max, max);
    }

    /// All sums of a point of each.
    Bounds operator+(const Bounds& other) const { return {min + other.min, max + other.max}; }
    Bounds grown(double margin) const {
        return {min - static_cast<float>(margin), max + static_cast<float>(margin)};
    }
};

}  // namespace choron
