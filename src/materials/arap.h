#pragma once

#include "math/types.h"

namespace choron {

/// An energy per unit rest 4-volume, and its derivative by the deformation gradient.
struct Response {
    double energy;
    Mat4 stress;
};

/// As-rigid-as-possible elasticity (Bouaziz et al. 2014), with R the rotation nearest to F:
///
///     psi(F) = mu |F - R|^2,    dpsi/dF = 2 mu (F - R).
///
/// R minimises the distance, so its own variation drops out of the derivative. R is never a
/// reflection, so an inverted element is pushed back through itself.
Response arap(const Mat4& F, double mu);

}  // namespace choron
