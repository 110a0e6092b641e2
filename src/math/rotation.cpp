#include "math/rotation.h"

#include <cmath>

namespace choron {
namespace {

Mat4 exp_isoclinic(const Bivector& spin) {
    const double angle = spin.norm() / std::numbers::sqrt2;
    if (angle == 0.0) return Mat4::Identity();
    return std::cos(angle) * Mat4::Identity() + std::sin(angle) / angle * spin_matrix(spin);
}

}  // namespace

Mat4 plane_rotation(Plane plane, double angle) {
    const auto [i, j] = kPlaneAxes[plane];
    Mat4 R = Mat4::Identity();
    R(i, i) = R(j, j) = std::cos(angle);
    R(j, i) = std::sin(angle);
    R(i, j) = -R(j, i);
    return R;
}

Mat4 exp_rotation(const Bivector& spin) {
    const Bivector dual{spin[kZW], -spin[kYW], spin[kYZ], spin[kXW], -spin[kXZ], spin[kXY]};
    return exp_isoclinic((spin + dual) / 2.0) * exp_isoclinic((spin - dual) / 2.0);
}

Mat4 rotation_from_w_to(const Vec4& normal) {
    const double sine = normal.head<3>().stableNorm();
    const double cosine = normal.w();
    Vec4 side = Vec4::UnitX();
    if (sine > 0.0) side.head<3>() = normal.head<3>() / sine;

    const Vec4 w = Vec4::UnitW();
    return Mat4::Identity() + sine * (side * w.transpose() - w * side.transpose()) +
           (cosine - 1.0) * (side * side.transpose() + w * w.transpose());
}

Mat4 rotation_from_angles(const Bivector& angles) {
    Mat4 R = Mat4::Identity();
    for (const Plane plane : kAngleOrder) R *= plane_rotation(plane, angles[plane]);
    return R;
}

// Givens elimination: each turn, undone from the left, clears one entry of the w column and then
// of the 3x3 block that is left.
Bivector angles_from_rotation(const Mat4& rotation) {
    Bivector angles;
    Mat4 rest = rotation;
    for (const Plane plane : kAngleOrder) {
        const auto [i, j] = kPlaneAxes[plane];
        const double sine = j == 3 ? -rest(i, j) : rest(j, i);
        const double cosine = j == 3 ? rest(j, j) : rest(i, i);
        angles[plane] = std::hypot(sine, cosine) < 1e-12 ? 0.0 : std::atan2(sine, cosine) + 0.0;
        rest = plane_rotation(plane, -angles[plane]) * rest;
    }
    return angles;
}

}  // namespace choron
