#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// Hooke's law in a strain f(s) with f(1) = 0 and f'(1) = 1:
///
///     mu sum f(s_i)^2 + lambda/2 (sum f(s_i))^2.
auto hooke(const auto& s, const Moduli& m, auto f) {
    const auto strains = s.map(f);
    return m.mu * strains.I2() + m.lambda / 2.0 * square(strains.sum());
}

auto corotational(const auto& s, const Moduli& m) {
    return hooke(s, m, [](auto x) { return x - 1.0; });
}

/// St Venant and Kirchhoff's. It cannot tell a mirror image, so what is inside out stays so.
auto stvk(const auto& s, const Moduli& m) {
    return hooke(s, m, [](auto x) { return 0.5 * (square(x) - 1.0); });
}

auto hencky(const auto& s, const Moduli& m) {
    return hooke(s, m, [](auto x) { return log(x); });
}

/// f = (s^a - 1) / a. With a = 0, 1 and 2 it gives Hencky, corotational and StVK.
auto seth_hill(const auto& s, const Moduli& m) {
    return hooke(s, m, [a = m.parameters.exponent](auto x) {
        const auto log_x = log(x);
        return std::abs(a) < 1e-6 ? log_x : 1.0 / a * (exp(a * log_x) - 1.0);
    });
}

/// Three more strains, each half of y - 1/y: with y = s; with y = s^2, halved again; and with
/// y = exp(s - 1), which gives sinh(s - 1).
auto hill(const auto& s, const Moduli& m) {
    return hooke(s, m, [measure = m.parameters.strain](auto y) {
        const bool is_square = measure == StrainMeasure::kBalancedSquare;
        if (is_square) y = square(y);
        if (measure == StrainMeasure::kSinh) y = exp(y - 1.0);
        return (is_square ? 0.25 : 0.5) * (y - 1.0 / y);
    });
}

}  // namespace choron::models
