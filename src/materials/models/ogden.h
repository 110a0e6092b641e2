#pragma once

#include "materials/stretches.h"

namespace choron::models {

/// The sum over terms of mu_p ((sum s_i^a_p - 4) / a_p - log J), plus lambda/2 log^2 J. The terms'
/// weights share out 2 mu = sum mu_p a_p.
inline OfAll ogden(const Stretches& s, const Moduli& m) {
    const OfEach log_s = log(s.each());
    OfEach shear = 0.0 * log_s;
    double weights = 0.0;
    for (const auto [a, weight] : m.more.terms) {
        shear = shear + weight / (a * a) * (exp(a * log_s) - 1.0 - a * log_s);
        weights += weight;
    }
    return 2.0 * m.mu / weights * sum(shear) + m.lambda / 2.0 * square(sum(log_s));
}

}  // namespace choron::models
