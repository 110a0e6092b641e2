#pragma once

#include "materials/stretches.h"

namespace choron::models {

/// Hooke's law in a strain f(s) with f(1) = 0 and f'(1) = 1:
///
///     mu sum f(s_i)^2 + lambda/2 (sum f(s_i))^2.
inline OfAll hooke(const OfEach& f, const Moduli& m) {
    return m.mu * sum(square(f)) + m.lambda / 2.0 * square(sum(f));
}

inline OfAll corotational(const Stretches& s, const Moduli& m) {
    return hooke(s.each() - 1.0, m);
}

/// St Venant and Kirchhoff's. It cannot tell a mirror image, so what is inside out stays so.
inline OfAll stvk(const Stretches& s, const Moduli& m) {
    return hooke(0.5 * (square(s.each()) - 1.0), m);
}

inline OfAll hencky(const Stretches& s, const Moduli& m) {
    return hooke(log(s.each()), m);
}

/// f = (s^a - 1) / a. With a = 0, 1 and 2 it gives the three above.
inline OfAll seth_hill(const Stretches& s, const Moduli& m) {
    const double a = m.more.exponent;
    const OfEach log_s = log(s.each());
    return hooke(std::abs(a) < 1e-6 ? log_s : 1.0 / a * (exp(a * log_s) - 1.0), m);
}

/// Three more strains, each half of y - 1/y: with y = s; with y = s^2, halved again; and with
/// y = exp(s - 1), which gives sinh(s - 1).
inline OfAll hill(const Stretches& s, const Moduli& m) {
    const bool is_square = m.more.strain == StrainMeasure::kBalancedSquare;
    OfEach y = is_square ? square(s.each()) : s.each();
    if (m.more.strain == StrainMeasure::kSinh) y = exp(y - 1.0);
    return hooke((is_square ? 0.25 : 0.5) * (y - inverse(y)), m);
}

}  // namespace choron::models
