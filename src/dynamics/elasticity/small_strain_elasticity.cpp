#include "dynamics/elasticity/small_strain_elasticity.h"

#include <Eigen/LU>

#include "base/indices.h"

namespace choron {
namespace {

/// The models' stresses differ by about this share at this strain.
constexpr double kSmallStrain = 1e-3;

}  // namespace

SmallStrainElasticity::SmallStrainElasticity(const Solid& solid,
                                             const std::vector<Material>& materials,
                                             const PlasticStrains& plastic)
    : in_floats_(solid, materials, plastic) {
    write(solid, materials, plastic, indices(solid.tags.size()));
}

void SmallStrainElasticity::update(const Solid& solid, const std::vector<Material>& materials,
                                   const PlasticStrains& plastic, std::span<const int> elements) {
    in_floats_.update(solid, materials, plastic, elements);
    write(solid, materials, plastic, elements);
}

void SmallStrainElasticity::write(const Solid& solid, const std::vector<Material>& materials,
                                  const PlasticStrains& plastic, std::span<const int> elements) {
    elements_.resize(solid.tags.size());
    for (const int e : elements) {
        const Material& material = materials[solid.tags[e].material];
        const double volume = solid.fraction(e).stiffness * solid.tags[e].volume;
        elements_[e] = {elastic_inverse_edges(solid, plastic, e), solid.mesh.elements[e],
                        volume * material.mu(), volume * material.lambda()};
    }
}

double SmallStrainElasticity::evaluate(const Points& x, Points& gradient) {
    double energy = 0.0;
    gradient.setZero(4, x.cols());
    for (const auto& [Dm_inverse, vertices, mu, lambda] : elements_) {
        const Mat4 F = edge_matrix(x, vertices) * Dm_inverse;
        const Mat4 E = 0.5 * (F.transpose() * F - Mat4::Identity());
        const double squared = E.squaredNorm();
        was_small_ = squared < kSmallStrain * kSmallStrain && F.determinant() > 0.0;
        if (!was_small_) return in_floats_.evaluate(x, gradient);
        energy += mu * squared + 0.5 * lambda * E.trace() * E.trace();

        const Mat4 stress = F * (2.0 * mu * E + lambda * E.trace() * Mat4::Identity());
        const Mat4 by_edge = stress * Dm_inverse.transpose();
        for (int i = 0; i < 4; ++i) gradient.col(vertices[i + 1]) += by_edge.col(i);
        gradient.col(vertices[0]) -= by_edge.rowwise().sum();
    }
    return energy;
}

}  // namespace choron
