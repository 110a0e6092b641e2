#include "bodies/affine_fragment.h"

#include <cmath>
#include <map>
#include <utility>

#include "bodies/plasticity.h"
#include "bodies/rigid_motion.h"
#include "bodies/tolerances.h"
#include "math/decompositions.h"

namespace choron {
namespace {

/// Five equal masses at these corners have the centre and the second moment of all the masses.
Points sigma_points(const RigidModes& modes) {
    // The rows of a Helmert matrix are the axes of a regular simplex.
    Eigen::Matrix<double, 4, 5> regular = Eigen::Matrix<double, 4, 5>::Zero();
    for (int axis = 0; axis < 4; ++axis) {
        const double scale = std::sqrt(5.0 / ((axis + 1.0) * (axis + 2.0)));
        regular.row(axis).head(axis + 1).setConstant(-scale);
        regular(axis, axis + 1) = (axis + 1.0) * scale;
    }
    auto [variances, axes] = symmetric_eigensystem(modes.second_moment() / modes.mass());
    if (axes.determinant() < 0.0) axes.col(0) *= -1.0;
    const Vec4 deviations = variances.cwiseMax(1e-6 * variances[3]).cwiseSqrt();
    return (axes * deviations.asDiagonal() * regular).colwise() + modes.centre();
}

/// It has one element for each material, and they act side by side.
CutMesh one_pentachoron(const Solid& solid, Points corners, int first_id) {
    constexpr Pentachoron kElement{0, 1, 2, 3, 4};
    const double volume = signed_volume(corners, kElement);
    std::map<int, CellFraction> by_material;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        CellFraction& sum =
            by_material.try_emplace(solid.tags[e].material, CellFraction{Vec5::Zero(), 0.0})
                .first->second;
        sum.corners.array() += solid.volume_of(e) / (5.0 * volume);
        sum.stiffness += solid.fraction(e).stiffness * solid.tags[e].volume / volume;
    }
    CutMesh cage;
    cage.mesh.vertices = std::move(corners);
    cage.fractions = {solid.fractions.front()};
    for (const int corner : kElement)
        cage.ancestry.push_back({first_id + corner, first_id + corner, corner, false});
    for (const auto& [material, fraction] : by_material) {
        cage.mesh.elements.push_back(kElement);
        cage.tags.push_back({volume, static_cast<int>(cage.fractions.size()), material});
        cage.fractions.push_back(fraction);
    }
    return cage;
}

Embedding barycentric_embedding(const Points& points, const CutMesh& cage) {
    const Mat4 inverse = cage.inverse_edges(0);
    Embedding embedding;
    for (const auto point : points.colwise()) {
        const Vec4 w = inverse * (point - cage.mesh.vertices.col(0));
        embedding.add({{{0, 1.0 - w.sum()}, {1, w[0]}, {2, w[1]}, {3, w[2]}, {4, w[3]}}});
    }
    return embedding;
}

/// The values at some places of the affine field that fits those at the masses best.
Points affine_fit(const RigidModes& modes, const Eigen::VectorXd& masses, const Points& values,
                  const Points& places) {
    const auto [sum, products] = modes.moments(values * masses.asDiagonal());
    const Mat4 gradient = products * modes.second_moment().inverse();
    return (gradient * (places.colwise() - modes.centre())).colwise() + sum / modes.mass();
}

}  // namespace

bool can_be_affine(const Piece& piece, const Body& body) {
    const Solid& solid = *piece.solid;
    if (piece.pose || solid.is_sheet() || !piece.pinned.empty() ||
        solid.rest_volume > kAffineShare * body.rest_volume())
        return false;

    const Eigen::VectorXd masses = lumped_masses(solid, body.materials);
    const RigidModes modes(solid.mesh.vertices, masses);
    const Vec4 variances = symmetric_eigensystem(modes.second_moment() / modes.mass()).values;
    const Points misfit = piece.x() - affine_fit(modes, masses, piece.x(), solid.mesh.vertices);
    return std::sqrt(variances[3]) <= kAffineSpread * solid.cell_size &&
           std::sqrt(misfit.colwise().squaredNorm().dot(masses) / modes.mass()) <=
               kAffineMisfit * solid.cell_size;
}

Piece unreduced(Piece piece) {
    if (!piece.solid->is_affine()) return piece;
    const std::shared_ptr<const Solid> cage =
        std::exchange(piece.solid, piece.solid->detail->solid);
    if (!piece.pose) piece.set_motion(cage->at_finest(piece.x()), cage->at_finest(piece.v()));
    piece.plastic = mean_plastic(*cage, piece.plastic, *piece.solid);
    piece.pinned.clear();
    piece.cache.contacts.clear();
    return piece;
}

void make_affine(Piece& piece, double cell_size, Body& body) {
    const std::shared_ptr<const Solid> old = piece.solid;
    const std::shared_ptr<const Solid> fine = old->detail ? old->detail->solid : old;
    const Eigen::VectorXd masses = lumped_masses(*old, body.materials);
    const RigidModes modes(old->mesh.vertices, masses);
    CutMesh cage = one_pentachoron(*old, sigma_points(modes), body.next_vertex_id);
    body.next_vertex_id += cage.mesh.vertex_count();
    cage.cell_size = cell_size;
    if (!piece.pose) {
        const Vec10 momentum = RigidModes(piece.x(), masses).momentum(piece.v());
        piece.x = affine_fit(modes, masses, piece.x(), cage.mesh.vertices);
        piece.v = affine_fit(modes, masses, piece.v(), cage.mesh.vertices);
        const Eigen::VectorXd fifths = Eigen::VectorXd::Constant(5, modes.mass() / 5.0);
        const RigidModes now(piece.x(), fifths);
        piece.v.edit() += now.velocities(momentum - now.momentum(piece.v()));
    }
    Solid::Detail detail{fine, std::nullopt, barycentric_embedding(fine->mesh.vertices, cage)};
    piece.solid = std::make_shared<Solid>(std::move(cage), std::move(detail));
    piece.plastic = mean_plastic(*old, piece.plastic, *piece.solid);
    piece.cache.contacts.clear();
}

}  // namespace choron
