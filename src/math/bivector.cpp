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
    Mat6 tensor;
    for (int plane = 0; plane < 6; ++plane) {
        tensor.col(plane) = wedge(spin_matrix(Bivector::Unit(plane)) * second_moment);
    }
    return tensor;
}

}  // namespace choron
