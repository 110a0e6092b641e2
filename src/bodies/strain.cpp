#include "bodies/strain.h"

#include <algorithm>
#include <cmath>

#include "math/decompositions.h"

namespace choron {

std::vector<Mat4> vertex_strains(const Piece& piece) {
    const Solid& solid = *piece.solid;
    if (piece.pose) return {solid.finest().ancestry.size(), Mat4::Identity()};
    std::vector<Mat4> strains(solid.mesh.vertex_count(), Mat4::Zero());
    std::vector<double> weights(strains.size());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Mat4 F = edge_matrix(piece.x(), solid.mesh.elements[e]) * solid.inverse_edges(e);
        const double weight = solid.volume_of(e);
        const Mat4 C = weight * F.transpose() * F;
        for (const int vertex : solid.corners(e)) {
            strains[vertex] += C;
            weights[vertex] += weight;
        }
    }
    for (std::size_t vertex = 0; vertex < strains.size(); ++vertex)
        strains[vertex] /= weights[vertex];
    if (!solid.detail) return strains;

    const Embedding& embedding = solid.detail->embedding;
    std::vector<Mat4> fine(embedding.size(), Mat4::Zero());
    for (int i = 0; i < embedding.size(); ++i) {
        for (const auto [vertex, weight] : embedding[i].terms) fine[i] += weight * strains[vertex];
    }
    return fine;
}

Eigen::VectorXd tear_stretches(const Solid& solid, const std::vector<Material>& materials) {
    const double highest = std::ranges::max(materials, {}, &Material::tear_stretch).tear_stretch;
    Eigen::VectorXd limits = Eigen::VectorXd::Constant(solid.mesh.vertex_count(), highest);
    if (materials.size() == 1) return limits;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double own = materials[solid.tags[e].material].tear_stretch;
        for (const int vertex : solid.corners(e)) limits[vertex] = std::min(limits[vertex], own);
    }
    return limits;
}

Eigen::VectorXd largest_stretches(const std::vector<Mat4>& strains, double least) {
    Eigen::VectorXd stretches(strains.size());
    std::ranges::transform(strains, stretches.begin(), [&](const Mat4& C) {
        const double gershgorin_bound = C.cwiseAbs().rowwise().sum().maxCoeff();
        if (gershgorin_bound <= least * least) return least;
        return std::sqrt(symmetric_eigensystem(C).values[3]);
    });
    return stretches;
}

}  // namespace choron
