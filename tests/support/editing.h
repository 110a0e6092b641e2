#pragma once

#include <algorithm>

#include "materials/energy.h"
#include "support/scenes.h"

// Dense twins of what editing works with, for a body of one piece. Each vertex has four rows.

namespace choron::test {

inline Eigen::VectorXd row_masses(const Body& body) {
    return lumped_masses(*body.pieces.front().solid, body.materials)
        .transpose()
        .replicate(4, 1)
        .reshaped();
}

inline std::vector<int> free_rows(const Body& body) {
    const Piece& piece = body.pieces.front();
    std::vector<int> rows;
    for (int row = 0; row < piece.x().size(); ++row) {
        if (std::ranges::count(piece.pinned, row / 4, &PinnedVertex::vertex) == 0)
            rows.push_back(row);
    }
    return rows;
}

/// The Hessian at rest, by central differences of the stress that the simulation uses.
inline Eigen::MatrixXd stiffness_by_differences(const Body& body) {
    constexpr double kNudge = 1e-5;
    const Solid& solid = *body.pieces.front().solid;
    const Energy energy(body.materials.front());
    Eigen::MatrixXd K =
        Eigen::MatrixXd::Zero(solid.mesh.vertices.size(), solid.mesh.vertices.size());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Eigen::Matrix<double, 4, 5> G = solid.shape_gradients(e);
        const auto row_of = [&](int i) { return 4 * solid.mesh.elements[e][i / 4] + i % 4; };
        for (int j = 0; j < 20; ++j) {
            const Mat4 change = kNudge * Vec4::Unit(j % 4) * G.col(j / 4).transpose();
            const Mat4 stress = energy.respond(Mat4::Identity() + change).stress -
                                energy.respond(Mat4::Identity() - change).stress;
            const Eigen::Matrix<double, 4, 5> forces =
                solid.volume_of(e) / (2.0 * kNudge) * stress * G;
            for (int i = 0; i < 20; ++i) K(row_of(i), row_of(j)) += forces(i);
        }
    }
    return K;
}

}  // namespace choron::test
