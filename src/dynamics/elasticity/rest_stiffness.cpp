#include "dynamics/elasticity/rest_stiffness.h"

#include <cstdlib>

#include "dynamics/elasticity/bending.h"
#include "linalg/block_matrix.h"

namespace choron {
namespace {

/// Calls `visit(vertex, other, block)` for each part of K, in both orders of the two.
template <class Visit>
void for_each_block(const Solid& solid, const std::vector<Material>& materials, Visit visit) {
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Material& material = materials[solid.tags[e].material];
        const double volume = solid.fraction(e).stiffness * solid.tags[e].volume;
        const Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
        const Vec4 normal = solid.rest_normal(e);
        const Mat4 within = Mat4::Identity() - normal * normal.transpose();
        const std::span<const int> corners = solid.corners(e);
        for (int pair = 0; pair < std::ssize(corners) * std::ssize(corners); ++pair) {
            const auto [a, b] = std::div(pair, static_cast<int>(corners.size()));
            const Mat4 outer = G.col(a) * G.col(b).transpose();
            visit(corners[a], corners[b],
                  volume * (material.mu() * (outer.trace() * within + outer.transpose()) +
                            material.lambda() * outer));
        }
    }
    for (const Facet& facet : solid.facets) {
        if (!solid.is_sheet() || facet.is_bare()) continue;
        const Hinge hinge(solid, materials, facet);
        for (int pair = 0; pair < 25; ++pair) {
            visit(hinge.vertices[pair / 5], hinge.vertices[pair % 5],
                  hinge.c[pair / 5] * hinge.c[pair % 5] * Mat4::Identity());
        }
    }
}

}  // namespace

SymmetricMatrix rest_stiffness(const Solid& solid, const std::vector<Material>& materials,
                               std::span<const int> vertices) {
    MatrixBuilder pattern(solid.mesh.vertex_count());
    for_each_block(solid, materials, [&](int vertex, int other, const auto& /*block*/) {
        if (vertex >= other) pattern.add(vertex, other, 1.0);
    });
    std::vector<int> rows(solid.mesh.vertex_count(), kNoRow);
    for (int row = 0; row < std::ssize(vertices); ++row) rows[vertices[row]] = row;

    BlockMatrix K(pattern.build(vertices));
    for_each_block(solid, materials, [&](int vertex, int other, const Mat4& block) {
        if (rows[other] != kNoRow && rows[vertex] >= rows[other])
            K.add(rows[vertex], rows[other], block);
    });
    return K.entries();
}

}  // namespace choron
