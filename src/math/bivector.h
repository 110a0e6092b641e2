#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "math/types.h"

namespace choron {

/// In 4D things turn in planes, not about axes. A positive turn takes the first axis towards
/// the second.
enum Plane : std::uint8_t { kXY, kXZ, kXW, kYZ, kYW, kZW };

inline constexpr std::array<std::string_view, 6> kPlaneNames{"xy", "xz", "xw", "yz", "yw", "zw"};
inline constexpr std::array<std::array<int, 2>, 6> kPlaneAxes{
    {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};

/// An angle, angular velocity, angular momentum or torque: one number for each `Plane`.
using Bivector = Eigen::Matrix<double, 6, 1>;
using Mat6 = Eigen::Matrix<double, 6, 6>;

/// r ^ p, the moment of p acting at r: r_i p_j - r_j p_i in the plane (i, j).
inline Bivector wedge(const Vec4& r, const Vec4& p) {
    Bivector result;
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        result[plane] = r[i] * p[j] - r[j] * p[i];
    }
    return result;
}

/// The sum of r ^ p over many pairs, given the sum of their products p r^T.
Bivector wedge(const Mat4& products);

/// The antisymmetric matrix W for which W r is the velocity at r under this spin.
Mat4 spin_matrix(const Bivector& spin);

/// The map from spin to angular momentum, L = W C + C W, where C = sum of m r r^T.
Mat6 inertia_tensor(const Mat4& second_moment);

}  // namespace choron
