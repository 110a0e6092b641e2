#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <numbers>

namespace choron {

using Vec3 = Eigen::Vector3d;
using Vec4 = Eigen::Vector4d;
using Mat4 = Eigen::Matrix4d;
using Vec5 = Eigen::Matrix<double, 5, 1>;
using Mat5 = Eigen::Matrix<double, 5, 5>;

/// One 4D vector in each column: the positions, velocities or forces of a set of vertices.
using Points = Eigen::Matrix4Xd;

constexpr double radians(double degrees) {
    return degrees * (std::numbers::pi / 180.0);
}

constexpr double degrees(double radians) {
    return radians * (180.0 / std::numbers::pi);
}

/// A slice's 3D point or direction, in the slice's own 4D coordinates.
inline Vec4 in_slice(const Vec3& v) {
    return {v.x(), v.y(), v.z(), 0.0};
}

/// The 4D cross product: at right angles to a, b and c, as long as the volume that they span,
/// and such that det [n a b c] >= 0.
inline Vec4 cross(const Vec4& a, const Vec4& b, const Vec4& c) {
    const auto minor = [&](int i, int j) { return b[i] * c[j] - b[j] * c[i]; };
    return {+a[1] * minor(2, 3) - a[2] * minor(1, 3) + a[3] * minor(1, 2),
            -a[0] * minor(2, 3) + a[2] * minor(0, 3) - a[3] * minor(0, 2),
            +a[0] * minor(1, 3) - a[1] * minor(0, 3) + a[3] * minor(0, 1),
            -a[0] * minor(1, 2) + a[1] * minor(0, 2) - a[2] * minor(0, 1)};
}

}  // namespace choron
