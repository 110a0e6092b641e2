#include "bodies/plasticity.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

namespace choron {
namespace {

/// The solver's matrix is that of the first shape. So an element flows no further than to where
/// Fp^-1 has this squared norm: to a fifth of its height, or about sixteen times its length.
constexpr double kFarthestFlow = 26.0;

/// An element with less than this share of its volume has no strain worth keeping.
constexpr double kLeastVolume = 0.05;

Mat4 isochoric(const Mat4& F) {
    return F / std::sqrt(std::sqrt(F.determinant()));
}

Mat4 deviator(const Mat4& S) {
    return S - S.trace() / 4.0 * Mat4::Identity();
}

// In simple tension e, the deviator of the strain has the norm sqrt(3/4) (1 + poisson) e, and flow
// that keeps volume has sqrt(4/3) e. Cayley's transform stands for the logarithm and the
// exponential.
std::optional<PlasticStrain> radial_return(const PlasticStrain& old, const Mat4& Fe,
                                           const Material& material) {
    const double scale = std::sqrt(0.75) * (1.0 + material.lateral_contraction());
    const double limit =
        scale * (std::log1p(material.yield_strain) + material.hardening * old.accumulated);
    const Mat4 C = Fe.transpose() * Fe;
    const double estimate = 2.0 * deviator(C).norm() / C.trace();
    if (estimate < std::min(0.8 * limit, 0.1) || !(Fe.determinant() > kLeastVolume))
        return std::nullopt;

    const Mat4 I = Mat4::Identity();
    const Mat4 shape = isochoric(C);
    const Mat4 strain = deviator((shape - I) * (shape + I).inverse());
    const double increment =
        (strain.norm() - limit) / (std::sqrt(4.0 / 3.0) + scale * material.hardening);
    if (!(increment > 1e-4 * limit)) return std::nullopt;
    const Mat4 half = 0.5 * std::sqrt(4.0 / 3.0) * increment * strain.normalized();
    const Mat4 inverse = isochoric(old.inverse.cast<double>() * (I - half) * (I + half).inverse());
    if (!(inverse.squaredNorm() < kFarthestFlow)) return std::nullopt;
    return PlasticStrain{inverse.cast<float>(), old.accumulated + static_cast<float>(increment)};
}

}  // namespace

void flow(Piece& piece, const std::vector<Material>& materials) {
    const Solid& solid = *piece.solid;
    if (solid.is_sheet() || std::ranges::none_of(materials, &Material::yields)) return;
    std::vector<PlasticStrain> next;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Material& material = materials[solid.tags[e].material];
        if (!material.yields()) continue;
        const Mat4 Fe = edge_matrix(piece.x(), solid.mesh.elements[e]) *
                        elastic_inverse_edges(solid, piece.plastic, e);
        const auto own =
            radial_return(piece.plastic ? (*piece.plastic)[e] : PlasticStrain(), Fe, material);
        if (!own) continue;
        if (next.empty())
            next = piece.plastic ? *piece.plastic : std::vector<PlasticStrain>(solid.tags.size());
        next[e] = *own;
    }
    if (!next.empty())
        piece.plastic = std::make_shared<std::vector<PlasticStrain>>(std::move(next));
}

// An element is known by its corners' sources. A cut leaves most where they were.
PlasticStrains inherited_plastic(const Piece& old, const Solid& solid,
                                 std::span<const int> sources) {
    if (!old.plastic) return nullptr;
    const std::vector<Pentachoron>& elements = old.solid->mesh.elements;
    std::vector<std::vector<int>> by_first_corner(old.solid->mesh.vertex_count());
    for (int e = 0; e < std::ssize(elements); ++e) by_first_corner[elements[e][0]].push_back(e);

    std::vector<PlasticStrain> strains(solid.tags.size());
    for (std::size_t e = 0; e < strains.size(); ++e) {
        Pentachoron corners = solid.mesh.elements[e];
        for (int& vertex : corners) vertex = sources[vertex];
        const auto shared = [&](int other) {
            return std::inner_product(corners.begin(), corners.end(), elements[other].begin(), 0,
                                      std::plus(), std::equal_to());
        };
        const std::vector<int>& candidates = by_first_corner[corners[0]];
        if (e < elements.size() && elements[e] == corners) {
            strains[e] = (*old.plastic)[e];
        } else if (!candidates.empty()) {
            strains[e] = (*old.plastic)[std::ranges::max(candidates, {}, shared)];
        }
    }
    return std::make_shared<std::vector<PlasticStrain>>(std::move(strains));
}

// Fp^-1 is known only up to a rotation, so the mean is that of Fp^-1 Fp^-T.
PlasticStrains mean_plastic(const Solid& old, const PlasticStrains& plastic, const Solid& solid) {
    if (!plastic) return nullptr;
    struct Sum {
        Mat4 squares = Mat4::Zero();
        double accumulated = 0.0;
        double volume = 0.0;
    };
    std::map<int, Sum> sums;
    for (int e = 0; e < old.mesh.element_count(); ++e) {
        const Mat4 inverse = (*plastic)[e].inverse.cast<double>();
        const double volume = old.volume_of(e);
        Sum& sum = sums[old.tags[e].material];
        sum = {sum.squares + volume * inverse * inverse.transpose(),
               sum.accumulated + volume * (*plastic)[e].accumulated, sum.volume + volume};
    }
    std::map<int, PlasticStrain> means;
    for (const auto& [material, sum] : sums) {
        if (!(sum.volume > 0.0)) continue;
        const Mat4 root = Mat4(sum.squares / sum.volume).llt().matrixL();
        means[material] = {isochoric(root).cast<float>(),
                           static_cast<float>(sum.accumulated / sum.volume)};
    }
    std::vector<PlasticStrain> strains;
    strains.reserve(solid.tags.size());
    for (const CutMesh::Tag& tag : solid.tags) strains.push_back(means[tag.material]);
    return std::make_shared<std::vector<PlasticStrain>>(std::move(strains));
}

}  // namespace choron
