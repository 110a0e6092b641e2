#pragma once

#include <memory>
#include <vector>

#include "bodies/solid.h"

namespace choron {

/// How far an element has flowed. Its energy is that of the elastic part of F = Fe Fp.
struct PlasticStrain {
    Eigen::Matrix4f inverse = Eigen::Matrix4f::Identity();  ///< of Fp, whose determinant is 1
    float accumulated = 0.0F;                               ///< as a strain in simple tension

    bool operator==(const PlasticStrain&) const = default;
};

/// One for each element of a piece, or null if none has flowed. It never changes, so states share
/// it.
using PlasticStrains = std::shared_ptr<const std::vector<PlasticStrain>>;

/// Dm^-1 Fp^-1, which takes an element's edges to Fe.
inline Mat4 elastic_inverse_edges(const Solid& solid, const PlasticStrains& plastic, int e) {
    if (!plastic) return solid.inverse_edges(e);
    return solid.inverse_edges(e) * (*plastic)[e].inverse.cast<double>();
}

}  // namespace choron
