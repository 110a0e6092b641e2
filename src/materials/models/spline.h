#pragma once

#include "materials/moduli.h"
#include "materials/stretches.h"

namespace choron::models {

/// Valanis and Landel's form: sum f(s_i) + sum over the six pairs of g(s_i s_j) + h(J). The splines
/// are f', g' and h'. They run on straight past their ends, so inversion needs no help.
auto spline(const auto& s, const Moduli& m) {
    const ValanisLandel& form = m.splines;
    const auto energy = s.sum([&](auto x) { return form.f.integral(x); }) + form.h.integral(s.J());
    if (form.g.is_empty()) return energy;
    return energy + s.sum_over_pairs([&](auto x) { return form.g.integral(x); });
}

}  // namespace choron::models
