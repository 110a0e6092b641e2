#pragma once

#include "math/types.h"

namespace choron {

/// The local step of Projective Dynamics: one piece's elastic energy, summed over its elements.
class Elasticity {
public:
    Elasticity() = default;
    Elasticity(const Elasticity&) = delete;
    Elasticity& operator=(const Elasticity&) = delete;
    virtual ~Elasticity() = default;

    /// Returns the energy at x, and sets its gradient.
    virtual double evaluate(const Points& x, Points& gradient) = 0;

    /// The size of the rounding errors in an element's strain.
    virtual double precision() const = 0;
};

}  // namespace choron
