#pragma once

#include <span>

#include "bodies/body.h"

// Von Mises plasticity with linear hardening, on the logarithmic strain.

namespace choron {

/// Lets each element that is strained past its yield flow back to it, by a radial return. With e
/// the logarithmic strain of Fe, the yield surface is
///
///     |dev e| = sqrt(3/4) (1 + poisson) (log(1 + yield_strain) + hardening accumulated),
///
/// where 3D has sqrt(2/3). Sheets do not flow.
void flow(Piece& piece, const std::vector<Material>& materials);

/// For a solid whose vertices are copies of these of the piece's, as after a cut.
PlasticStrains inherited_plastic(const Piece& old, const Solid& solid,
                                 std::span<const int> sources);

/// For another mesh of the same matter, in which each material has its mean.
PlasticStrains mean_plastic(const Solid& old, const PlasticStrains& plastic, const Solid& solid);

}  // namespace choron
