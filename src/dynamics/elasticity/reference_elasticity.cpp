#include "dynamics/elasticity/reference_elasticity.h"

#include <algorithm>
#include <cmath>

#include "base/indices.h"
#include "math/decompositions.h"

namespace choron {

ReferenceElasticity::ReferenceElasticity(const Solid& solid, const std::vector<Material>& materials,
                                         const PlasticStrains& plastic)
    : energies_(materials.begin(), materials.end()) {
    update(solid, materials, plastic, indices(solid.mesh.elements.size()));
}

void ReferenceElasticity::update(const Solid& solid, const std::vector<Material>& /*materials*/,
                                 const PlasticStrains& plastic, std::span<const int> elements) {
    elements_.resize(solid.mesh.elements.size());
    for (const int e : elements) {
        const CutMesh::Tag& tag = solid.tags[e];
        elements_[e] = {solid.mesh.elements[e], elastic_inverse_edges(solid, plastic, e),
                        solid.rest_normal(e), solid.fraction(e).stiffness * tag.volume,
                        tag.material};
    }
}

double ReferenceElasticity::stretch_bound(const Points& x) {
    double bound = 0.0;
    for (const auto& element : elements_) {
        const Mat4 F = edge_matrix(x, element.vertices) * element.Dm_inverse;
        bound = std::max(bound, (F.transpose() * F).cwiseAbs().rowwise().sum().maxCoeff());
    }
    return std::sqrt(bound);
}

double ReferenceElasticity::evaluate(const Points& x, Points& gradient) {
    double energy = 0.0;
    gradient.setZero(4, x.cols());
    for (const auto& [vertices, Dm_inverse, normal, volume, material] : elements_) {
        Mat4 F = edge_matrix(x, vertices) * Dm_inverse;
        if (!normal.isZero())
            F += nearest_rotation(F) * normal * normal.transpose();  // it only turns
        const Response response = energies_[material].respond(F);
        energy += volume * response.energy;

        const Mat4 by_edge = volume * response.stress * Dm_inverse.transpose();
        for (int i = 0; i < 4; ++i) gradient.col(vertices[i + 1]) += by_edge.col(i);
        gradient.col(vertices[0]) -= by_edge.rowwise().sum();
    }
    return energy;
}

}  // namespace choron
