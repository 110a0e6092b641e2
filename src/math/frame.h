#pragma once

#include "math/types.h"

namespace choron {

/// A rigid placement, x -> rotation x + position. As a 5x5 matrix its columns are the x, y, z and
/// w axes and the position, above the row (0 0 0 0 1), which we do not store.
struct Frame {
    Mat4 rotation = Mat4::Identity();
    Vec4 position = Vec4::Zero();

    /// Turns about `pivot`, then moves by `shift`.
    static Frame about(const Vec4& pivot, const Mat4& rotation, const Vec4& shift) {
        return {rotation, pivot + shift - rotation * pivot};
    }

    Vec4 operator*(const Vec4& x) const { return rotation * x + position; }

    Frame operator*(const Frame& first) const {
        return {rotation * first.rotation, *this * first.position};
    }

    void move(Points& points) const {
        for (auto x : points.colwise()) x = *this * Vec4(x);
    }

    Frame inverse() const { return {rotation.transpose(), -(rotation.transpose() * position)}; }

    Mat5 matrix() const {
        Mat5 result = Mat5::Identity();
        result.topLeftCorner<4, 4>() = rotation;
        result.topRightCorner<4, 1>() = position;
        return result;
    }
};

}  // namespace choron
