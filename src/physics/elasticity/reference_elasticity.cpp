#include "physics/elasticity/reference_elasticity.h"

#include "materials/arap.h"

namespace choron {

ReferenceElasticity::ReferenceElasticity(const Solid& solid,
                                         const std::vector<Material>& materials) {
    elements_.reserve(solid.mesh.elements.size());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Pentachoron& vertices = solid.mesh.elements[e];
        elements_.push_back({vertices, edge_matrix(solid.mesh.vertices, vertices).inverse(),
                             solid.volume_of(e), materials[solid.material_indices[e]].mu()});
    }
}

double ReferenceElasticity::evaluate(const Points& x, Points& gradient) {
    double energy = 0.0;
    gradient.setZero(4, x.cols());
    for (const auto& [vertices, Dm_inverse, volume, mu] : elements_) {
        const Response response = arap(edge_matrix(x, vertices) * Dm_inverse, mu);
        energy += volume * response.energy;

        const Mat4 by_edge = volume * response.stress * Dm_inverse.transpose();
        for (int i = 0; i < 4; ++i) gradient.col(vertices[i + 1]) += by_edge.col(i);
        gradient.col(vertices[0]) -= by_edge.rowwise().sum();
    }
    return energy;
}

}  // namespace choron
