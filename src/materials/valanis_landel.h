#pragma once

#include <optional>
#include <string>

#include "materials/material.h"

namespace choron {

/// The derivatives of f, g and h in sum f(s_i) + sum g(s_i s_j) + h(J). With all taken at 1, in 4D
///
///     the stress at rest is f' + 3 g' + h',
///     2 mu = f'' + 2 g'' - g' - h',    and    lambda = g'' + g' + h'' + h'.
struct ValanisLandel {
    ValanisLandel() = default;

    /// A `spline` material's points give the shapes. f and h are raised or lowered to leave no
    /// stress at rest. Then f and g are scaled together to give its mu, and h to give its lambda.
    explicit ValanisLandel(const Material& material);

    Spline f;
    Spline g;  ///< it may be empty
    Spline h;
};

/// Why no scaling of a `spline` material's points can give its moduli, if that is so.
std::optional<std::string> spline_fault(const Material& material);

/// The same material as a `spline`. Empty if its model has not that form.
std::optional<Material> as_spline(const Material& material);

}  // namespace choron
