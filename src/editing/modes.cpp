#include "editing/modes.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cstdlib>

#include "base/notices.h"
#include "bodies/rigid_motion.h"
#include "dynamics/elasticity/bending.h"
#include "editing/eigenmodes.h"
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

std::vector<int> pinned_vertices(const Piece& piece) {
    std::vector<int> pinned(piece.pinned.size());
    std::ranges::transform(piece.pinned, pinned.begin(), &PinnedVertex::vertex);
    std::ranges::sort(pinned);
    return pinned;
}

int elastic_modes_for(const Body& body, const Piece& piece, int count) {
    if (body.kind != Kind::kSoft) return 0;
    const auto ways = static_cast<int>(4 * (piece.x.cols() - std::ssize(piece.pinned)));
    return std::max(0, std::min(count, ways) - (piece.pinned.empty() ? Modes::kRigid : 0));
}

Eigen::MatrixXd rigid_shapes(const Points& rest, const Eigen::VectorXd& masses) {
    const Vec4 centre = rest * masses / masses.sum();
    const Mat10 motions = rigid_motion_of_modes(rest, masses);
    Eigen::MatrixXd shapes(rest.size(), Modes::kRigid);
    for (Eigen::Index v = 0; v < rest.cols(); ++v)
        shapes.middleRows<4>(4 * v) = rigid_jacobian(rest.col(v) - centre) * motions;
    return shapes;
}

}  // namespace

Modes Modes::of(const Body& body, const Piece& piece, int count) {
    const Solid& solid = *piece.solid;
    const Points& rest = solid.mesh.vertices;
    const int elastic = elastic_modes_for(body, piece, count);
    if (elastic > 0 && rest.cols() > kMostVertices) {
        throw Error(fmt::format("{} has a piece of {} vertices, and modes are found for {} at most",
                                body.name, rest.cols(), kMostVertices));
    }
    Modes modes{piece.solid, body.materials, pinned_vertices(piece)};
    const Eigen::VectorXd masses = lumped_masses(solid, body.materials);
    modes.eigenvalues.setZero(modes.rigid_count() + elastic);
    modes.shapes.setZero(rest.size(), modes.count());
    if (modes.pinned.empty()) modes.shapes.leftCols(kRigid) = rigid_shapes(rest, masses);
    if (elastic == 0) return modes;

    std::vector<int> free;
    std::vector<int> rows;
    for (int row = 0; row < rest.size(); ++row) {
        if (std::ranges::binary_search(modes.pinned, row / 4)) continue;
        rows.push_back(row);
        if (row % 4 == 0) free.push_back(row / 4);
    }
    const SymmetricMatrix K = rest_stiffness(solid, body.materials, free);
    const Eigen::VectorXd row_masses = masses(free).transpose().replicate(4, 1).reshaped();
    modes.shapes(rows, Eigen::lastN(elastic)) = lowest_modes(
        K, row_masses, modes.shapes(rows, Eigen::seqN(0, modes.rigid_count())), elastic);
    for (int i = 0; i < modes.count(); ++i)
        modes.eigenvalues[i] = std::max(0.0, quadratic_form(K, modes.shapes(rows, i)));
    Listener::tell_stage("");
    return modes;
}

bool Modes::are_of(const Body& body, const Piece& piece, int count) const {
    const Solid& other = *piece.solid;
    return elastic_count() == elastic_modes_for(body, piece, count) &&
           materials == body.materials && pinned == pinned_vertices(piece) &&
           solid->mesh.elements == other.mesh.elements &&
           solid->mesh.vertices == other.mesh.vertices && solid->fractions == other.fractions;
}

Mat10 rigid_motion_of_modes(const Points& rest, const Eigen::VectorXd& masses) {
    const RigidModes body(rest, masses);
    return rigid_mobility(body.mass(), body.second_moment()).llt().matrixL();
}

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
