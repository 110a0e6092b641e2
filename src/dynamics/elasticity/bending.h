#pragma once

#include <vector>

#include "bodies/body.h"

namespace choron {

/// Two tetrahedra of a sheet, folded along the triangle between them. The sheet is flat at rest,
/// so its bending energy is quadratic (as in Bergou et al. 2006), and goes into the matrix whole:
///
///     bending * area / height * |jump of dx/dn across the triangle|^2 / 2  =  |sum c_i x_i|^2 / 2.
///
/// A grid that is rolled to the curvature k along one of its axes has bending k^2 / 2 per volume.
struct Hinge {
    /// The facet must have two elements.
    Hinge(const Solid& sheet, const std::vector<Material>& materials, const Facet& facet);

    Pentachoron vertices{};
    Vec5 c = Vec5::Zero();
};

/// Zero for a solid.
double bending_energy(const Solid& solid, const std::vector<Material>& materials, const Points& x);

}  // namespace choron
