#include "materials/energy.h"

#include "materials/models/arap.h"
#include "materials/models/hill.h"
#include "materials/models/mooney_rivlin.h"
#include "materials/models/neo_hookean.h"
#include "materials/models/ogden.h"
#include "materials/models/stable_neo_hookean.h"
#include "math/decompositions.h"

namespace choron {
namespace {

/// Below this stretch, models with a logarithm or a quotient are extended.
constexpr double kCrushed = 0.2;

/// A stretch that is d below c = kCrushed is shown to the model as c (c + d) / (c + 2d), which
/// joins on smoothly and stays above c / 2. A spring mu d^2 keeps pushing where that flattens out.
template <auto Formula>
[[gnu::flatten]] OfAll extended(const Stretches& stretches, const Moduli& moduli) {
    if (stretches.s.minCoeff() >= kCrushed) return Formula(stretches, moduli);
    const Eigen::Array4d lack = (kCrushed - stretches.s.array()).max(0.0);
    const Eigen::Array4d shrink = kCrushed / (kCrushed + 2.0 * lack);
    const OfAll inner = Formula({stretches.s.array().max(kCrushed) - lack * shrink}, moduli);
    return {inner.value + moduli.mu * lack.square().sum(),
            inner.slopes * shrink.square() - 2.0 * moduli.mu * lack};
}

template <auto Formula>
[[gnu::flatten]] OfAll as_it_is(const Stretches& stretches, const Moduli& moduli) {
    return Formula(stretches, moduli);
}

/// In the order of `Model`.
constexpr std::array kFormulas{as_it_is<models::arap>,
                               as_it_is<models::corotational>,
                               as_it_is<models::stvk>,
                               extended<models::hencky>,
                               extended<models::seth_hill>,
                               extended<models::hill>,
                               extended<models::neo_hookean>,
                               extended<models::neo_hookean_ogden>,
                               as_it_is<models::stable_neo_hookean>,
                               extended<models::sts>,
                               extended<models::ogden>,
                               extended<models::mooney_rivlin>};
static_assert(kFormulas.size() == kModelNames.size());

}  // namespace

Energy::Energy(const Material& material)
    : function_(kFormulas[static_cast<std::size_t>(material.model)]),
      moduli_{material.mu(), material.lambda(), material.parameters} {}

// The energy is isotropic, so the stress has the same singular vectors as F.
Response Energy::respond(const Mat4& F) const {
    const auto [U, s, V] = signed_svd(F);
    const OfAll psi = at(s);
    return {psi.value, U * psi.slopes.matrix().asDiagonal() * V.transpose()};
}

}  // namespace choron
