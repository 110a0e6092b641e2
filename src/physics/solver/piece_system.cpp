#include "physics/solver/piece_system.h"

#include <algorithm>
#include <utility>

#include "linalg/cholesky.h"
#include "linalg/packed_factor.h"
#include "math/decompositions.h"
#include "physics/elasticity/reference_elasticity.h"
#include "physics/elasticity/simd_elasticity.h"

namespace choron {
namespace {

/// How much heavier than its whole piece a pinned vertex is taken to be.
constexpr double kPinMassRatio = 1e6;

/// In a very stiff body the mass would vanish in the stiffness's rounding, and leave A singular.
/// So A's mass term is at least this fraction of its trace. That changes no answer, since A only
/// chooses the direction of search, and the motion that it would slow is solved for separately.
constexpr double kLeastMassFraction = 1e-6;

/// Points that span less than three dimensions leave a plane to turn in.
bool spans_three_dimensions(Points points) {
    if (points.cols() < 4) return false;
    points.colwise() -= Vec4(points.rowwise().mean());
    const Vec4 spread = symmetric_eigensystem(points.lazyProduct(points.transpose())).values;
    return spread[1] > 1e-9 * spread[3];
}

}  // namespace

PieceSystem::Inputs::Inputs(const Piece& piece, std::vector<Material> body_materials,
                            const Settings& settings)
    : solid(piece.solid),
      materials(std::move(body_materials)),
      time_step(settings.time_step),
      solver(settings.solver) {
    for (const PinnedVertex& held : piece.pinned) pinned.push_back(held.vertex);
    std::ranges::sort(pinned);
}

PieceSystem::PieceSystem(Inputs inputs)
    : inputs_(std::move(inputs)),
      masses_(lumped_masses(*inputs_.solid, inputs_.materials)),
      anchored_masses_(masses_),
      inverse_diagonal_(Eigen::VectorXd::Zero(masses_.size())) {
    const Solid& solid = *inputs_.solid;
    anchored_masses_(inputs_.pinned).setConstant(kPinMassRatio * masses_.sum());
    is_clamped_ = spans_three_dimensions(solid.mesh.vertices(Eigen::all, inputs_.pinned));
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        total_weight_ += element_weight(solid, inputs_.materials, e);
    }
    for (int vertex = 0; vertex < solid.mesh.vertex_count(); ++vertex) {
        if (!std::ranges::binary_search(inputs_.pinned, vertex)) free_vertices_.push_back(vertex);
    }

    const SymmetricMatrix A = assemble();
    for (int row = 0; row < A.size(); ++row) {
        inverse_diagonal_[free_vertices_[row]] = 1.0 / A.diagonal(row);
    }
    if (inputs_.solver == Solver::kReference) {
        if (A.size() > 0) factor_ = std::make_unique<Cholesky>(A);
        elasticity_ = std::make_unique<ReferenceElasticity>(solid, inputs_.materials);
    } else {
        if (A.size() > 0) factor_ = std::make_unique<PackedFactor>(A);
        elasticity_ = std::make_unique<SimdElasticity>(solid, inputs_.materials);
    }
}

SymmetricMatrix PieceSystem::assemble() const {
    const Solid& solid = *inputs_.solid;
    const int size = static_cast<int>(free_vertices_.size());
    std::vector<int> row_of(solid.mesh.vertex_count(), -1);
    for (int row = 0; row < size; ++row) row_of[free_vertices_[row]] = row;

    MatrixBuilder A(size);
    double trace = 0.0;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Pentachoron& corners = solid.mesh.elements[e];
        const Eigen::Matrix<double, 4, 5> G = shape_gradients(solid.mesh.vertices, corners);
        const Mat5 K = element_weight(solid, inputs_.materials, e) * G.transpose() * G;
        trace += K.trace();
        for (int i = 0; i < 5; ++i) {
            for (int j = 0; j < 5; ++j) {
                const int row = row_of[corners[i]];
                const int column = row_of[corners[j]];
                if (row >= column && column >= 0) A.add(row, column, K(i, j));
            }
        }
    }
    const double h = inputs_.time_step;
    const double per_mass = std::max(1.0 / (h * h), kLeastMassFraction * trace / masses_.sum());
    for (int row = 0; row < size; ++row) A.add(row, row, per_mass * masses_[free_vertices_[row]]);
    return A.build();
}

double PieceSystem::local_compliance(const Blend& point) const {
    double sum = 0.0;
    for (const auto [vertex, weight] : point.terms) {
        sum += weight * weight * inverse_diagonal_[vertex];
    }
    return sum;
}

void PieceSystem::solve(Points& forces) {
    if (factor_ != nullptr) factor_->solve(forces, free_vertices_);
    for (const int vertex : inputs_.pinned) forces.col(vertex).setZero();
}

double PieceSystem::residual() {
    return factor_ == nullptr ? 0.0 : backward_error(assemble(), *factor_);
}

}  // namespace choron
