#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// As rigid as possible (Bouaziz et al. 2014): mu |F - R|^2, with R the rotation nearest to F. R is
/// never a reflection, so an inverted element is pushed back through itself.
auto arap(const auto& s, const Moduli& m) {
    return m.mu * s.sum([](auto x) { return square(x - 1.0); });
}

}  // namespace choron::models
