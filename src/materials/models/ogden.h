#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// The sum over terms of mu_p ((sum s_i^a_p - 4) / a_p - log J), plus lambda/2 log^2 J. The terms'
/// weights share out 2 mu = sum mu_p a_p.
auto ogden(const auto& s, const Moduli& m) {
    const auto logs = s.map([](auto x) { return log(x); });
    const auto log_J = logs.sum();
    double weights = 0.0;
    for (const auto& term : m.parameters.terms) weights += term.weight;

    auto energy = m.lambda / 2.0 * square(log_J);
    for (const auto& term : m.parameters.terms) {
        const double a = term.exponent;
        const double mu_p = 2.0 * m.mu * term.weight / (weights * a);
        energy = energy + mu_p / a * logs.sum([&](auto t) { return exp(a * t) - 1.0 - a * t; });
    }
    return energy;
}

}  // namespace choron::models
