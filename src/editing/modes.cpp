#include "editing/modes.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>

#include "base/notices.h"
#include "bodies/rigid_motion.h"
#include "dynamics/elasticity/rest_stiffness.h"
#include "editing/eigenmodes.h"
#include "linalg/block_matrix.h"

namespace choron {
namespace {

std::vector<int> pinned_vertices(const Piece& piece) {
    std::vector<int> pinned(piece.pinned.size());
    std::ranges::transform(piece.pinned, pinned.begin(), &PinnedVertex::vertex);
    std::ranges::sort(pinned);
    return pinned;
}

int elastic_modes_for(const Body& body, const Piece& piece, int count) {
    if (body.kind != Kind::kSoft) return 0;
    const auto ways = static_cast<int>(4 * (piece.x().cols() - std::ssize(piece.pinned)));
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

}  // namespace choron
