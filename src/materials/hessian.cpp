#include "materials/hessian.h"

#include <cmath>
#include <numbers>

#include "math/bivector.h"

namespace choron {
namespace {

/// Stretches that are closer than this count as equal: their difference is mostly rounding.
constexpr double kEqualStretches = 1e-6;

double quotient_or_limit(double rise, double run, double limit) {
    if (std::abs(run) >= kEqualStretches) return rise / run;
    const bool has_limit = std::abs(rise) <= 10.0 * kEqualStretches * std::abs(limit);
    return has_limit ? limit : rise / kEqualStretches;
}

}  // namespace

// A flip always has its limit, since the energy is symmetric in the stretches. A twist may have
// none: ARAP's falls without end where two ways back from inversion are equally near.
PlaneStiffness::PlaneStiffness(const Vec4& s, const PrincipalTangent& psi, int i, int j) {
    const Vec4& P = psi.stresses;
    const double along = (psi.stiffness(i, i) + psi.stiffness(j, j)) / 2.0;
    twist = quotient_or_limit(P[i] + P[j], s[i] + s[j], along + psi.stiffness(i, j));
    flip = std::abs(s[i] - s[j]) < kEqualStretches ? along - psi.stiffness(i, j)
                                                   : (P[i] - P[j]) / (s[i] - s[j]);
}

std::array<Eigenpair, 16> hessian_eigenpairs(const SignedSvd& F, const PrincipalTangent& psi) {
    const auto outer = [&](int i, int j) -> Mat4 {
        return F.U.col(i) * F.V.col(j).transpose() / std::numbers::sqrt2;
    };
    std::array<Eigenpair, 16> pairs;
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        const PlaneStiffness stiffness(F.s, psi, i, j);
        pairs[plane] = {stiffness.twist, outer(i, j) - outer(j, i)};
        pairs[6 + plane] = {stiffness.flip, outer(i, j) + outer(j, i)};
    }
    const auto [values, vectors] = symmetric_eigensystem(psi.stiffness);
    for (int k = 0; k < 4; ++k)
        pairs[12 + k] = {values[k], F.U * vectors.col(k).asDiagonal() * F.V.transpose()};
    return pairs;
}

}  // namespace choron
