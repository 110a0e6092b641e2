#include "math/bivector.h"

namespace choron {

Bivector wedge(const Mat4& products) {
    Bivector result;
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        result[plane] = products(j, i) - products(i, j);
    }
    return result;
}

Mat4 spin_matrix(const Bivector& spin) {
    Mat4 W = Mat4::Zero();
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        W(j, i) = spin[plane];
        W(i, j) = -spin[plane];
    }
    return W;
}

Mat6 inertia_tensor(const Mat4& second_moment) {
    const Mat4& C = second_moment;
    Mat6 tensor;
#pragma GCC unroll 36
    for (int entry = 0; entry < 36; ++entry) {
        const auto [i, j] = kPlaneAxes[entry % 6];
        const auto [k, l] = kPlaneAxes[entry / 6];
        tensor(entry) = (j == l ? C(k, i) : 0.0) - (j == k ? C(l, i) : 0.0) -
                        (i == l ? C(k, j) : 0.0) + (i == k ? C(l, j) : 0.0);
    }
    return tensor;
}

}  // namespace choron
