#pragma once

#include "math/bivector.h"

namespace choron {

/// The rotation by `angle` radians in one coordinate plane.
Mat4 plane_rotation(Plane plane, double angle);

/// exp(W): the rotation that a steady spin makes in unit time.
///
/// W is the sum of a left and a right isoclinic part. They commute, and each squares to a
/// multiple of -I, so each has the exponential cos(a) I + sin(a) W / a.
Mat4 exp_rotation(const Bivector& spin);

/// Mends a rotation that rounding has spoiled, by one Newton-Schulz step towards its polar factor.
inline Mat4 orthonormalised(const Mat4& R) {
    return R * (1.5 * Mat4::Identity() - 0.5 * R.transpose() * R);
}

/// The bivector B, carried along by the rotation R. Its matrix is R B R^T.
inline Bivector turned(const Mat4& rotation, const Bivector& bivector) {
    return wedge(Mat4(rotation * spin_matrix(bivector) * rotation.transpose())) / 2.0;
}

/// The shortest rotation that takes the w axis to the unit vector `normal`.
Mat4 rotation_from_w_to(const Vec4& normal);

inline constexpr std::array kAngleOrder{kXW, kYW, kZW, kXY, kXZ, kYZ};

/// R_xw R_yw R_zw R_xy R_xz R_yz, from six angles in radians. The first three aim the w axis,
/// and the last three leave it where it is.
Mat4 rotation_from_angles(const Bivector& angles);

/// Angles from which `rotation_from_angles` rebuilds the rotation.
Bivector angles_from_rotation(const Mat4& rotation);

}  // namespace choron
