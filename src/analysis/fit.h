#pragma once

#include <functional>

#include "analysis/poke.h"

namespace choron {

struct Fit {
    Material material;

    /// Standard errors, judged by how the readings scatter about the fit.
    double young_error;
    double poisson_error;

    /// Root mean squares of the relative residuals.
    double force_misfit;
    std::optional<double> bulge_misfit;

    int readings;
    bool gives_way;  ///< before the deepest of them
};

/// The material of this model that would give these pokes most nearly, by Levenberg and Marquardt's
/// method. Over the `Unknowns` p, with their prior R, and all the forces and bulges y, it minimises
///
///     sum ((simulated y(p) - y) / (0.01 |y|))^2 + |R p|^2,
///
/// where |y| has a floor near zero. `tick` is called between simulations.
///
/// Throws if there is too little data, or if no such material comes near it.
Fit fit_material(const std::vector<PokeCurve>& curves, Model model,
                 const std::function<void()>& tick);

}  // namespace choron
