#pragma once

#include <algorithm>

#include "materials/models/arap.h"
#include "materials/models/hill.h"
#include "materials/models/mooney_rivlin.h"
#include "materials/models/neo_hookean.h"
#include "materials/models/ogden.h"
#include "materials/models/spline.h"
#include "materials/models/stable_neo_hookean.h"

namespace choron {

/// Below this stretch, models with a logarithm or a quotient are extended.
inline constexpr double kCrushed = 0.2;

/// A material's energy, in any kind of number.
///
/// To a model that needs it, a stretch that is d below c = kCrushed is shown as
/// c (c + d) / (c + 2d), which joins on smoothly and stays above c / 2. A spring mu d^2 keeps
/// pushing where that flattens out.
template <class Real>
Dual<Real, 4> energy_formula(const Stretches<Real>& s, const Moduli& m) {
    const auto lack = [](auto x) { return step(kCrushed - plain(x)) * (-1.0 * x + kCrushed); };
    const bool is_crushed = std::ranges::any_of(
        s.each, [](const auto& x) { return is_ever_below(plain(x), kCrushed); });
    const auto shown = [&] {
        if (!is_crushed) return s;
        return s.map([&](auto x) {
            const auto d = lack(x);
            return x + d - d * (kCrushed / (2.0 * d + kCrushed));
        });
    };
    const auto extended = [&](const auto& energy) {
        return is_crushed ? energy + m.mu * s.map(lack).I2() : energy;
    };
    switch (m.model) {
        case Model::kArap: return models::arap(s, m);
        case Model::kCorotational: return models::corotational(s, m);
        case Model::kStvk: return models::stvk(s, m);
        case Model::kHencky: return extended(models::hencky(shown(), m));
        case Model::kSethHill: return extended(models::seth_hill(shown(), m));
        case Model::kHill: return extended(models::hill(shown(), m));
        case Model::kNeoHookean: return extended(models::neo_hookean(shown(), m));
        case Model::kNeoHookeanOgden: return extended(models::neo_hookean_ogden(shown(), m));
        case Model::kStableNeoHookean: return models::stable_neo_hookean(s, m);
        case Model::kSts: return extended(models::sts(shown(), m));
        case Model::kOgden: return extended(models::ogden(shown(), m));
        case Model::kMooneyRivlin: return extended(models::mooney_rivlin(shown(), m));
        case Model::kSpline: return models::spline(s, m);
    }
    __builtin_unreachable();
}

}  // namespace choron
