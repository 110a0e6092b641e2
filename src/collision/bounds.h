#pragma once

#include <algorithm>
#include <limits>

#include "math/float4.h"

namespace choron {

/// A box in floats. It starts empty.
struct Bounds {
    Float4 min = splat(std::numeric_limits<float>::infinity());
    Float4 max = -min;

    static Bounds of(Float4 a, Float4 b) { return {lower(a, b), higher(a, b)}; }
    static Bounds of(const Vec4& a, const Vec4& b) { return of(to_floats(a), to_floats(b)); }
    static Bounds at(const Vec4& point) { return of(point, point); }
    void add(const Bounds& other) {
        min = lower(min, other.min);
        max = higher(max, other.max);
    }

    bool meets(const Bounds& other) const {
        return is_nowhere_above(higher(min, other.min), lower(max, other.max));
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

/// A point's straight way through a step.
struct Path {
    Float4 start;
    Float4 end;

    Path operator+(const Path& other) const { return {start + other.start, end + other.end}; }
    Float4 at(float time) const { return start + time * (end - start); }
    Bounds bounds() const { return Bounds::of(start, end); }
};

/// Two heights along an axis that some points lie between, when a step starts and when it ends.
/// Boxes are loose round a slanting surface, and the more so in 4D. Slabs are not.
struct Slab {
    Float4 axis{};

    /// The highest at the start and at the end, and then the same along the opposite axis.
    Float4 extents = splat(-std::numeric_limits<float>::infinity());

    Float4 heights_of(const Path& path) const {
        const float start = dot(axis, path.start);
        const float end = dot(axis, path.end);
        return Float4{start, end, -start, -end};
    }
    void add(const Path& path) { extents = higher(extents, heights_of(path)); }

    /// The same, where each point has this way added to its own.
    Slab moved(const Path& by) const { return {axis, extents + heights_of(by)}; }

    /// How far a point keeps above it, and how far from it on either side.
    float height_of(const Path& path) const {
        const Float4 gaps = heights_of(path) - extents;
        return std::min(gaps[0], gaps[1]);
    }
    float distance_of(const Path& path) const {
        const Float4 gaps = heights_of(path) - extents;
        return std::max(std::min(gaps[0], gaps[1]), std::min(gaps[2], gaps[3]));
    }
};

}  // namespace choron
