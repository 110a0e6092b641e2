#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "math/types.h"

// A 4D vector of floats is exactly one SIMD register on every processor. Contact's inner loops use
// the compiler's own vectors for that, since GCC leaves Eigen's reductions there as calls.

namespace choron {

using Float4 [[gnu::vector_size(16)]] = float;

inline Float4 splat(float x) {
    return Float4{x, x, x, x};
}

inline Float4 to_floats(const Vec4& v) {
    return Float4{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2]),
                  static_cast<float>(v[3])};
}

inline Vec4 to_doubles(Float4 v) {
    return {v[0], v[1], v[2], v[3]};
}

/// Lane i gets lane i + By, round the end.
template <int By>
Float4 rolled(Float4 v) {
    return __builtin_shufflevector(v, v, By % 4, (By + 1) % 4, (By + 2) % 4, (By + 3) % 4);
}

inline Float4 lower(Float4 a, Float4 b) {
    return a < b ? a : b;
}

inline Float4 higher(Float4 a, Float4 b) {
    return a > b ? a : b;
}

inline float sum_of(Float4 v) {
    v += rolled<2>(v);
    return v[0] + v[1];
}

inline float least_of(Float4 v) {
    v = lower(v, rolled<2>(v));
    return std::min(v[0], v[1]);
}

inline float most_of(Float4 v) {
    return -least_of(-v);
}

inline bool is_nowhere_above(Float4 a, Float4 b) {
    const auto is_below = std::bit_cast<std::array<std::uint64_t, 2>>(a <= b);
    return (is_below[0] & is_below[1]) == ~std::uint64_t{0};
}

inline float dot(Float4 a, Float4 b) {
    return sum_of(a * b);
}

/// Zero stays zero.
inline Float4 normalized(Float4 v) {
    const float squared = dot(v, v);
    return squared > 0.0F ? v / std::sqrt(squared) : v;
}

/// A matrix, by its columns.
struct Float4x4 {
    Float4 operator*(Float4 v) const {
        return (columns[0] * v[0] + columns[1] * v[1]) + (columns[2] * v[2] + columns[3] * v[3]);
    }

    Float4x4 transposed() const {
        const auto [a, b, c, d] = columns;
        const Float4 low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        const Float4 low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
        const Float4 high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
        const Float4 high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
        return {{__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
                 __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
                 __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5),
                 __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7)}};
    }

    std::array<Float4, 4> columns;
};

/// A bivector whose lane i has the planes (i, i + 1) and (i, i + 2), round the end. Two planes are
/// there twice, so that every product with it is a few rolls.
struct FloatBivector {
    Float4 next;
    Float4 opposite;

    /// W r, where W is its `spin_matrix`.
    Float4 operator*(Float4 r) const {
        return rolled<3>(next * r) - next * rolled<1>(r) - opposite * rolled<2>(r);
    }
};

inline FloatBivector wedge(Float4 r, Float4 p) {
    return {r * rolled<1>(p) - p * rolled<1>(r), r * rolled<2>(p) - p * rolled<2>(r)};
}

/// The cross product of a, b and c, given b ^ c.
inline Float4 cross(Float4 a, const FloatBivector& bc) {
    return Float4{1.0F, -1.0F, 1.0F, -1.0F} *
           (rolled<1>(a) * rolled<2>(bc.next) - rolled<2>(a) * rolled<1>(bc.opposite) +
            rolled<3>(a) * rolled<1>(bc.next));
}

}  // namespace choron
