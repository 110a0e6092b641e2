#include "materials/energy.h"

#include "materials/formulas.h"
#include "math/decompositions.h"

namespace choron {

PrincipalResponse Energy::at(const Vec4& stretches) const {
    std::array<double, 4> s{};
    Vec4::Map(s.data()) = stretches;
    const auto psi = energy_formula(Stretches<double>::at(s, 1.0), moduli_);
    return {psi.value, Vec4::Map(psi.slopes.data())};
}

PrincipalTangent Energy::tangent_at(const Vec4& stretches) const {
    using Real = Dual<double, 4>;
    std::array<Real, 4> s{};
    for (int i = 0; i < 4; ++i) {
        s[i].value = stretches[i];
        s[i].slopes[i] = 1.0;
    }
    const auto psi = energy_formula(Stretches<Real>::at(s, {1.0, {}}), moduli_);
    PrincipalTangent tangent{{psi.value.value, Vec4::Map(psi.value.slopes.data())}, Mat4::Zero()};
    for (int i = 0; i < 4; ++i) tangent.stiffness.col(i) = Vec4::Map(psi.slopes[i].slopes.data());
    return tangent;
}

// The energy is isotropic, so the stress has the same singular vectors as F.
Response Energy::respond(const Mat4& F) const {
    const auto [U, s, V] = signed_svd(F);
    const auto [energy, stresses] = at(s);
    return {energy, U * stresses.asDiagonal() * V.transpose()};
}

}  // namespace choron
