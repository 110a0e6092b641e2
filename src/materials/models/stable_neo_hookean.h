#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// It has no log J, and so needs no help through inversion. In 4D,
///
///     u/2 (I2 - 4 - log((I2 + 1) / 5)) - mu (J - 1) + l/2 (J - 1)^2,
///
/// where u = 5 mu / 4 and l = lambda + 0.9 mu give the right moduli at small strain. That alone is
/// drawn to a point once it has shrunk by a third all round, so mu/10 (3 - I2)^2 is added below 3.
auto stable_neo_hookean(const auto& s, const Moduli& m) {
    const auto I2 = s.I2();
    const auto growth = s.J() - 1.0;
    const auto lack = step(3.0 - plain(I2)) * (-1.0 * I2 + 3.0);
    return 0.625 * m.mu * (I2 - 4.0 - log(0.2 * (I2 + 1.0))) - m.mu * growth +
           (m.lambda + 0.9 * m.mu) / 2.0 * square(growth) + 0.1 * m.mu * square(lack);
}

}  // namespace choron::models
