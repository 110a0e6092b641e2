#pragma once

#include <limits>

#include "math/types.h"

namespace choron {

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

    // Unless it is told to, GCC leaves the reductions as calls in the searches' inner loops.
    [[gnu::always_inline, gnu::flatten]] bool meets(const Bounds& other) const {
        return (min.max(other.min) - max.min(other.max)).maxCoeff() <= 0.0F;
    }

    [[gnu::always_inline, gnu::flatten]] bool holds(const Bounds& other) const {
        return (min - other.min).max(other.max - max).maxCoeff() <= 0.0F;
    }

    /// All sums of a point of each.
    Bounds operator+(const Bounds& other) const { return {min + other.min, max + other.max}; }
    Bounds grown(double margin) const {
        return {min - static_cast<float>(margin), max + static_cast<float>(margin)};
    }
};

}  // namespace choron
