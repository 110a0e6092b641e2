#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// mu/2 (I2 - 4) - mu log J + lambda/2 log^2 J.
auto neo_hookean(const auto& s, const Moduli& m) {
    const auto log_J = log(s.J());
    return m.mu / 2.0 * (s.I2() - 4.0) - m.mu * log_J + m.lambda / 2.0 * square(log_J);
}

/// The same, with Ogden's volume term lambda/2 (J - 1)^2.
auto neo_hookean_ogden(const auto& s, const Moduli& m) {
    const auto J = s.J();
    return m.mu / 2.0 * (s.I2() - 4.0) - m.mu * log(J) + m.lambda / 2.0 * square(J - 1.0);
}

/// A model of soft tissue: Neo-Hookean + mu4/8 sum (s_i^2 - 1)^4, which stiffens as it
/// stretches.
auto sts(const auto& s, const Moduli& m) {
    const auto quartic = s.sum([](auto x) { return square(square(square(x) - 1.0)); });
    return neo_hookean(s, m) + m.parameters.stiffening * m.mu / 8.0 * quartic;
}

}  // namespace choron::models
