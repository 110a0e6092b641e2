#pragma once

#include <array>

#include "materials/moduli.h"
#include "math/types.h"

namespace choron {

/// An energy per unit rest 4-volume, and its derivative by the deformation gradient: the first
/// Piola-Kirchhoff stress. Both are in J/m^4.
struct Response {
    double energy;
    Mat4 stress;
};

/// An energy, and its derivatives by the signed singular values.
struct PrincipalResponse {
    double energy;
    Vec4 stresses;
};

/// The same with the second derivatives.
struct PrincipalTangent : PrincipalResponse {
    Mat4 stiffness;
};

/// Sixteen elements side by side.
struct alignas(64) PrincipalLanes {
    static constexpr int kSize = 16;
    using Lanes = std::array<float, kSize>;

    std::array<Lanes, 4> strains;  ///< the stretches less one
    std::array<Lanes, 4> stresses;
    Lanes energies;
};

/// A material's elastic energy. Every solver gets it from here.
class Energy {
public:
    explicit Energy(const Material& material) : moduli_(material) {}

    PrincipalResponse at(const Vec4& stretches) const;
    PrincipalTangent tangent_at(const Vec4& stretches) const;
    Response respond(const Mat4& F) const;

    /// Finds the stresses and energies for the strains, with SIMD.
    void respond(PrincipalLanes& lanes) const;

private:
    Moduli moduli_;
};

}  // namespace choron
