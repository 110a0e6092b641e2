#pragma once

#include "materials/energy.h"

namespace choron {

/// A bar that is pulled or pushed along its length, with its sides free.
struct Uniaxial {
    double stress;  ///< force over the cross-section at rest
    double width;   ///< the stretch in each of the three other directions
};

Uniaxial pull(const Energy& energy, double stretch);

}  // namespace choron
