#pragma once

#include "materials/dual.h"
#include "materials/material.h"
#include "math/types.h"

namespace choron {

using OfEach = Dual<Eigen::Array4d>;
using OfAll = Dual<double>;

inline OfAll sum(const OfEach& terms) {
    return {terms.value.sum(), terms.slopes};
}

/// What a model is told of its material.
struct Moduli {
    double mu;
    double lambda;
    ModelParameters more;
};

/// The signed singular values of F, in any order. A model builds its energy from these
/// functions of them, and gets its derivatives for nothing.
struct Stretches {
    OfEach each() const { return {s, Eigen::Array4d::Ones()}; }

    /// The sum of s_i^2.
    OfAll I2() const { return {s.squaredNorm(), 2.0 * s}; }

    /// The product of all: the ratio of volumes.
    OfAll J() const {
        const double low = s[0] * s[1];
        const double high = s[2] * s[3];
        return {low * high, {s[1] * high, s[0] * high, low * s[3], low * s[2]}};
    }

    Vec4 s;
};

}  // namespace choron
