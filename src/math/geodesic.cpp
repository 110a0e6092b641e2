#include "math/geodesic.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace choron {
namespace {

/// The isoclinic spin of one hand, +1 or -1, that has these parts in XY, XZ and XW.
Bivector isoclinic(double hand, const Vec3& parts) {
    return {parts[0], parts[1], parts[2], hand * parts[2], -hand * parts[1], hand * parts[0]};
}

/// 1, i, j or k, as it acts on space from one side.
Mat4 quaternion_unit(double hand, int index) {
    return index == 0 ? Mat4::Identity() : spin_matrix(isoclinic(hand, Vec3::Unit(index - 1)));
}

Bivector log_isoclinic(double hand, const Vec4& quaternion) {
    const Vec3 parts = quaternion.tail<3>();
    const double angle = std::atan2(parts.norm(), quaternion[0]);
    return isoclinic(hand, angle * (parts.isZero(0.0) ? Vec3::UnitX() : parts.stableNormalized()));
}

}  // namespace

// A rotation is the product of a left and a right unit quaternion, l and r. The sixteen products of
// their units are orthogonal, so its parts along those are the matrix l r^T.
Bivector log_rotation(const Mat4& rotation) {
    static const std::array<Mat4, 16> products = [] {
        std::array<Mat4, 16> all;
        for (int i = 0; i < 16; ++i)
            all[i] = quaternion_unit(1, i % 4) * quaternion_unit(-1, i / 4);
        return all;
    }();
    Mat4 outer;
    for (int i = 0; i < 16; ++i) outer(i) = rotation.cwiseProduct(products[i]).sum() / 4.0;
    int largest = 0;
    outer.colwise().squaredNorm().maxCoeff(&largest);
    const Vec4 left = outer.col(largest).normalized();
    const Vec4 right = outer.transpose() * left;
    const double sign = left[0] + right[0] < 0.0 ? -1.0 : 1.0;
    return log_isoclinic(1, sign * left) + log_isoclinic(-1, sign * right);
}

Mat4 rotation_between(const Mat4& from, const Mat4& to, double fraction) {
    return from * exp_rotation(fraction * log_rotation(from.transpose() * to));
}

Mat4 nearest_axes(const Mat4& rotation) {
    Mat4 best = Mat4::Identity();
    std::array rows{0, 1, 2, 3};
    for (bool has_next = true; has_next; has_next = std::ranges::next_permutation(rows).found) {
        for (int signs = 0; signs < 16; ++signs) {
            Mat4 axes = Mat4::Zero();
            for (int i = 0; i < 4; ++i) axes(rows[i], i) = (signs >> i) % 2 == 0 ? 1.0 : -1.0;
            if (axes.determinant() > 0.0 && (axes - rotation).norm() < (best - rotation).norm())
                best = axes;
        }
    }
    return best;
}

}  // namespace choron
