#pragma once

#include <span>
#include <vector>

#include "bodies/body.h"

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

    /// No element's largest elastic stretch at x is more than this. It is Gershgorin's bound.
    virtual double stretch_bound(const Points& x) = 0;

    /// Takes in these elements, in ascending order, which are new or have changed.
    virtual void update(const Solid& solid, const std::vector<Material>& materials,
                        const PlasticStrains& plastic, std::span<const int> elements) = 0;

    /// The size of the rounding errors in an element's strain.
    virtual double precision() const = 0;
};

}  // namespace choron
