#pragma once

#include "math/frame.h"
#include "math/rotation.h"

namespace choron {

/// The 3-space { x : normal . x = offset }, with |normal| = 1.
struct Hyperplane {
    Vec4 normal = Vec4::UnitW();
    double offset = 0.0;

    static Hyperplane through(const Vec4& point, const Vec4& normal) {
        return {normal, normal.dot(point)};
    }

    /// A frame's space w = 0.
    static Hyperplane of(const Frame& frame) {
        return through(frame.position, frame.rotation.col(3));
    }

    double signed_distance(const Vec4& x) const { return normal.dot(x) - offset; }

    /// A frame whose space w = 0 is this hyperplane, turned as little as can be.
    Frame frame() const { return {rotation_from_w_to(normal), offset * normal}; }
};

}  // namespace choron
