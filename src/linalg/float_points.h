#pragma once

#include <span>

#include "math/types.h"

// Copies between the doubles of the state and the floats of the SIMD kernels. Column i of the
// floats stands for column `vertices[i]` of the doubles.
//
// Eigen converts one number at a time, and after each store must reload the matrices' addresses.
// These loops are in every iteration, so they use the compiler's vectors instead.

namespace choron {

namespace detail {

using Doubles [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
using Floats [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = float;

}  // namespace detail

/// What another core wrote comes far sooner if it is all asked for at once.
template <class Floats>
void prefetch(const Floats& floats) {
    for (Eigen::Index i = 0; i < floats.cols(); i += 4) __builtin_prefetch(floats.col(i).data());
}

/// floats = scale (doubles - origin).
inline void gather_floats(const Points& doubles, std::span<const int> vertices, const Vec4& origin,
                          double scale, Eigen::Matrix4Xf& floats) {
    const auto* from = reinterpret_cast<const detail::Doubles*>(doubles.data());
    auto* to = reinterpret_cast<detail::Floats*>(floats.data());
    const detail::Doubles shift{origin[0], origin[1], origin[2], origin[3]};
    for (const int vertex : vertices)
        *to++ = __builtin_convertvector(scale * (from[vertex] - shift), detail::Floats);
}

/// Column `slots[i]` of the floats = scale times column `vertices[i]` of the doubles.
inline void copy_to_slots(const Points& doubles, std::span<const int> vertices, double scale,
                          std::span<const int> slots, Eigen::Matrix4Xf& floats) {
    const auto* from = reinterpret_cast<const detail::Doubles*>(doubles.data());
    auto* to = reinterpret_cast<detail::Floats*>(floats.data());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        to[slots[i]] = __builtin_convertvector(scale * from[vertices[i]], detail::Floats);
    }
}

/// The way back, with no scale.
inline void copy_from_slots(const Eigen::Matrix4Xf& floats, std::span<const int> slots,
                            std::span<const int> vertices, Points& doubles) {
    const auto* from = reinterpret_cast<const detail::Floats*>(floats.data());
    auto* to = reinterpret_cast<detail::Doubles*>(doubles.data());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        to[vertices[i]] = __builtin_convertvector(from[slots[i]], detail::Doubles);
    }
}

/// doubles += scale floats.
inline void add_floats(const float* floats, double scale, std::span<const int> vertices,
                       Points& doubles) {
    const auto* from = reinterpret_cast<const detail::Floats*>(floats);
    auto* to = reinterpret_cast<detail::Doubles*>(doubles.data());
    for (const int vertex : vertices)
        to[vertex] += scale * __builtin_convertvector(*from++, detail::Doubles);
}

}  // namespace choron
