#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// C1 (I2 / sqrt J - 4) + C2 (sum over pairs of s_i^2 s_j^2 / J - 6) + k/2 (J - 1)^2. The first two
/// terms ignore a change of size. In 4D mu = 2 C1 + 4 C2, and lambda = k - mu / 2.
auto mooney_rivlin(const auto& s, const Moduli& m) {
    const double C1 = (1.0 - m.parameters.pair_share) * m.mu / 2.0;
    const double C2 = m.parameters.pair_share * m.mu / 4.0;
    const auto I2 = s.I2();
    const auto J = s.J();
    const auto inverse_J = 1.0 / J;
    const auto pairs = 0.5 * (square(I2) - s.sum([](auto x) { return square(square(x)); }));
    return C1 * (I2 * sqrt(inverse_J) - 4.0) + C2 * (pairs * inverse_J - 6.0) +
           (m.lambda + m.mu / 2.0) / 2.0 * square(J - 1.0);
}

}  // namespace choron::models
