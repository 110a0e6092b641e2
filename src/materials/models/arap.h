#pragma once

#include "materials/stretches.h"

namespace choron::models {

/// As rigid as possible (Bouaziz et al. 2014): mu |F - R|^2, with R the rotation nearest to F. R is
/// never a reflection, so an inverted element is pushed back through itself.
inline OfAll arap(const Stretches& s, const Moduli& m) {
    return m.mu * sum(square(s.each() - 1.0));
}

}  // namespace choron::models
