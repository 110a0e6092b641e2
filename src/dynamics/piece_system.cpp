#include "dynamics/piece_system.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/indices.h"
#include "base/notices.h"
#include "bodies/rigid_motion.h"
#include "dynamics/elasticity/reference_elasticity.h"
#include "dynamics/elasticity/simd_elasticity.h"
#include "dynamics/elasticity/small_strain_elasticity.h"
#include "dynamics/stage.h"
#include "linalg/multigrid.h"
#include "linalg/point_sums.h"
#include "math/decompositions.h"

namespace choron {
namespace {

/// A piece that a wave crosses so often in a step hardly strains under its weight.
constexpr double kRigidCrossings = 5.0;

/// Its size over twice its volume for each unit of surface. A tesseract has 8, and a 5:1 bar 17.
constexpr double kSlenderness = 16.0;

/// An impact lasts while a wave goes through a piece and back. Stages need it to last so many
/// steps.
constexpr double kLeastImpactSteps = 3.0;

/// A multigrid solve that strains a piece by less is not refined.
constexpr double kNegligibleStrain = 1e-5;

/// In radians a step, and in steps.
constexpr double kQuickestVibration = 4.0;
constexpr double kMostViscosity = 6.0;

TimeStage first_stage_of(const Piece& piece) {
    return piece.cache.takes_whole_steps || piece.solid->is_affine() ? TimeStage::kWhole
                                                                     : TimeStage::kFirst;
}

/// A whole step damps by itself as a viscosity of its own length does.
double stiffening_in(TimeStage stage, const Material& material, double time_step) {
    const double share = material.stiffness_damping / length_of(stage, time_step);
    return stage == TimeStage::kWhole ? std::max(1.0, share) : 1.0 + share;
}

/// A tesseract's side, or a ball's diameter.
double thickness_of(const Solid& solid) {
    return 8.0 * solid.rest_volume / solid.rest_area;
}

/// Points that span less than three dimensions leave a plane to turn in.
bool spans_three_dimensions(Points points) {
    if (points.cols() < 4) return false;
    points.colwise() -= Vec4(points.rowwise().mean());
    const Vec4 spread = symmetric_eigensystem(points.lazyProduct(points.transpose())).values;
    return spread[1] > 1e-9 * spread[3];
}

/// For each vertex now, the row that it had, or that the vertex had from which it was split.
std::vector<int> old_rows(const Solid& old, std::span<const int> old_free, const Solid& now) {
    std::vector<int> row_of_id(std::max(old.ancestry.back().id, now.ancestry.back().id) + 1,
                               kNoRow);
    for (int row = 0; row < std::ssize(old_free); ++row)
        row_of_id[old.ancestry[old_free[row]].id] = row;

    std::vector<int> rows;
    rows.reserve(now.ancestry.size());
    for (const Ancestry& vertex : now.ancestry) {
        if (row_of_id[vertex.id] == kNoRow) row_of_id[vertex.id] = row_of_id[vertex.parent];
        rows.push_back(row_of_id[vertex.id]);
    }
    return rows;
}

std::vector<int> flowed_elements(const PlasticStrains& old, const PlasticStrains& now,
                                 const Solid& solid) {
    if (old == now) return {};
    const auto strain = [](const PlasticStrains& all, int e) {
        return all && e < std::ssize(*all) ? (*all)[e] : PlasticStrain();
    };
    std::vector<int> elements = indices(solid.tags.size());
    std::erase_if(elements, [&](int e) { return strain(old, e) == strain(now, e); });
    return elements;
}

/// Only a large piece takes long enough to be worth it.
void tell_progress(const PieceSystem::Inputs& inputs, double part_done) {
    if (inputs.solid->mesh.element_count() > 200'000)
        Listener::tell_stage(part_done < 1.0 ? "Preparing the solver" : "",
                             part_done < 1.0 ? part_done : 0.0);
}

SystemMatrix first_matrix(const PieceSystem::Inputs& inputs) {
    tell_progress(inputs, 0.0);
    return {*inputs.solid, inputs.materials, inputs.stage_length};
}

}  // namespace

PieceSystem::Inputs::Inputs(const Piece& piece, std::vector<Material> body_materials,
                            const Settings& settings)
    : solid(piece.solid),
      plastic(piece.plastic),
      materials(std::move(body_materials)),
      time_step(settings.time_step),
      stage_length(length_of(first_stage_of(piece), time_step)),
      stiffening(stiffening_in(first_stage_of(piece), materials.front(), time_step)),
      solver(settings.solver) {
    for (const PinnedVertex& held : piece.pinned) pinned.push_back(held.vertex);
    if (!std::ranges::is_sorted(pinned)) std::ranges::sort(pinned);
    for (Material& material : materials) {
        material.young *= stiffening;
        material.bending *= stiffening;
        // These play no part here.
        material.tear_stretch = material.mass_damping = material.yield_strain = material.hardening =
            0.0;
        material.restitution.reset();
    }
}

PieceSystem::PieceSystem(Inputs inputs)
    : inputs_(std::move(inputs)), matrix_(first_matrix(inputs_)) {
    lump_masses();
    tell_progress(inputs_, 0.3);
    factor_afresh(assemble());
    tell_progress(inputs_, 0.5);
    make_elasticity();
    tell_progress(inputs_, 1.0);
}

FactorChange PieceSystem::change_to(Inputs inputs) {
    const Inputs old = std::exchange(inputs_, std::move(inputs));
    const Solid& solid = *inputs_.solid;
    const bool has_same_constants =
        old.materials == inputs_.materials && old.time_step == inputs_.time_step &&
        old.stage_length == inputs_.stage_length && old.solver == inputs_.solver;
    if (has_same_constants && old.solid == inputs_.solid && old.pinned == inputs_.pinned) {
        elasticity_->update(solid, inputs_.materials, inputs_.plastic,
                            flowed_elements(old.plastic, inputs_.plastic, solid));
        return {FactorChange::Method::kBorder, 0};
    }
    newton_.reset();
    if (const auto changes =
            has_same_constants ? SolidChanges::between(*old.solid, solid) : std::nullopt) {
        matrix_.change(*old.solid, solid, *changes);
        update_masses(*old.solid, changes->elements);
        elasticity_->update(solid, inputs_.materials, inputs_.plastic, changes->elements);
        elasticity_->update(solid, inputs_.materials, inputs_.plastic,
                            flowed_elements(old.plastic, inputs_.plastic, solid));
        is_fresh_ = false;
    } else {
        matrix_ = SystemMatrix(solid, inputs_.materials, inputs_.stage_length);
        lump_masses();
        make_elasticity();
        is_fresh_ = true;
    }

    const std::vector<int> origins = old_rows(*old.solid, free_vertices_, solid);
    SymmetricMatrix A = assemble();
    auto* const progressive = dynamic_cast<ProgressiveFactor*>(factor_.get());
    if (progressive != nullptr && has_same_constants && A.size() > 0) {
        const FactorChange change =
            progressive->change_to(std::move(A), pick_out(origins, free_vertices_));
        is_fresh_ = is_fresh_ && !change.is_update();
        return change;
    }
    const int rank = A.size();
    factor_afresh(std::move(A));
    return {FactorChange::Method::kRefactor, rank};
}

std::optional<FactorChange> PieceSystem::tick() {
    auto* const progressive = dynamic_cast<ProgressiveFactor*>(factor_.get());
    return progressive == nullptr ? std::nullopt : progressive->tick();
}

double PieceSystem::crossings() const {
    return inputs_.time_step * std::sqrt(total_weight_ / inputs_.stiffening / masses_.sum()) /
           inputs_.solid->size;
}

bool PieceSystem::is_slender() const {
    const Solid& solid = *inputs_.solid;
    return !solid.is_sheet() && !solid.is_affine() &&
           solid.size * solid.rest_area > 2.0 * kSlenderness * solid.rest_volume;
}

bool PieceSystem::needs_doubles() const {
    return crossings() > kRigidCrossings && is_slender();
}

bool PieceSystem::is_quick() const {
    const Solid& solid = *inputs_.solid;
    if (solid.is_sheet()) return true;
    const double viscous =
        stiffening_in(TimeStage::kFirst, inputs_.materials.front(), inputs_.time_step);
    const double speed = std::sqrt(total_weight_ / mass_ * viscous / inputs_.stiffening);
    return 2.0 * thickness_of(solid) < kLeastImpactSteps * inputs_.time_step * speed;
}

bool PieceSystem::is_hard() const {
    return !inputs_.solid->is_sheet() && is_quick() &&
           (!is_slender() || crossings() > kRigidCrossings);
}

// A cantilever's slowest bend is slower than a wave's crossing by about its slenderness.
bool PieceSystem::cannot_ring() const {
    if (inputs_.materials.front().stiffness_damping > kMostViscosity * inputs_.time_step)
        return true;
    const Solid& solid = *inputs_.solid;
    return is_clamped_ && !solid.is_sheet() &&
           crossings() * thickness_of(solid) / solid.size > kQuickestVibration;
}

void PieceSystem::make_elasticity() {
    elasticity_.reset();
    if (inputs_.is_exact()) {
        elasticity_ = std::make_unique<ReferenceElasticity>(*inputs_.solid, inputs_.materials,
                                                            inputs_.plastic);
    } else if (needs_doubles()) {
        elasticity_ = std::make_unique<SmallStrainElasticity>(*inputs_.solid, inputs_.materials,
                                                              inputs_.plastic);
    } else {
        elasticity_ =
            std::make_unique<SimdElasticity>(*inputs_.solid, inputs_.materials, inputs_.plastic);
    }
}

void PieceSystem::lump_masses() {
    masses_.setZero(inputs_.solid->mesh.vertex_count());
    total_weight_ = 0.0;
    for (int e = 0; e < inputs_.solid->mesh.element_count(); ++e)
        add_weight(*inputs_.solid, e, 1.0);
}

void PieceSystem::update_masses(const Solid& old, std::span<const int> elements) {
    masses_.conservativeResizeLike(Eigen::VectorXd::Zero(inputs_.solid->mesh.vertex_count()));
    for (const int e : elements) {
        if (e < old.mesh.element_count()) add_weight(old, e, -1.0);
        add_weight(*inputs_.solid, e, 1.0);
    }
    if (masses_.minCoeff() <= 0.0)
        lump_masses();  // a speck's mass was lost in its parent's rounding
}

void PieceSystem::add_weight(const Solid& solid, int e, double sign) {
    const Vec5 own = sign * corner_masses(solid, inputs_.materials, e);
    for (int i = 0; i < 5; ++i) masses_[solid.mesh.elements[e][i]] += own[i];
    total_weight_ += sign * element_weight(solid, inputs_.materials, e);
}

/// Finds all that is quick to find again, and returns the matrix that is to be factored.
SymmetricMatrix PieceSystem::assemble() {
    static std::atomic<std::uint64_t> revisions;
    revision_ = ++revisions;
    const Solid& solid = *inputs_.solid;
    mass_ = masses_.sum();
    anchored_masses_ = masses_;
    anchored_masses_(inputs_.pinned).setConstant(kPinMassRatio * mass_);
    is_clamped_ = spans_three_dimensions(solid.mesh.vertices(Eigen::all, inputs_.pinned));
    free_vertices_.clear();
    std::ranges::set_difference(indices(masses_.size()), inputs_.pinned,
                                std::back_inserter(free_vertices_));

    bending_ = matrix_.build_bending();
    SymmetricMatrix A = matrix();
    inverse_diagonal_.setZero(masses_.size());
    for (int row = 0; row < A.size(); ++row) {
        inverse_diagonal_[free_vertices_[row]] = 1.0 / A.diagonal(row);
    }
    return A;
}

void PieceSystem::factor_afresh(SymmetricMatrix A) {
    factor_.reset();
    if (A.size() == 0) return;
    if (inputs_.is_exact()) {
        factor_ = std::make_unique<Cholesky>(A);
    } else if (!inputs_.solid->is_sheet() && Multigrid::suits(A)) {
        factor_ =
            std::make_unique<Multigrid>(A, kNegligibleStrain * kNegligibleStrain * total_weight_);
    } else {
        factor_ = std::make_unique<ProgressiveFactor>(std::move(A));
    }
}

double PieceSystem::elastic_energy(const Points& x, Points& gradient) {
    const double stretching = elasticity_->evaluate(x, gradient);
    if (bending_.values.empty()) return stretching;
    const Points local = x.colwise() - x.col(0);
    const Points unbending = bending_ * local;
    gradient += unbending;
    return stretching + std::max(0.0, 0.5 * dot(local, unbending));
}

double PieceSystem::local_compliance(EmbeddedView point) const {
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

NewtonSystem& PieceSystem::newton() {
    if (newton_ != nullptr) return *newton_;
    MatrixBuilder constant(static_cast<int>(masses_.size()));
    for (int i = 0; i < masses_.size(); ++i)
        constant.add(i, i, masses_[i] / (inputs_.stage_length * inputs_.stage_length));
    bending_.for_each_entry(
        [&](int row, int column, double value) { constant.add(row, column, value); });
    newton_ = std::make_unique<NewtonSystem>(inputs_.solid, inputs_.materials, free_vertices_,
                                             constant.build());
    return *newton_;
}

double PieceSystem::residual() {
    if (factor_ == nullptr) return 0.0;
    const SystemMatrix fresh(*inputs_.solid, inputs_.materials, inputs_.stage_length);
    return backward_error(fresh.build(free_vertices_), *factor_);
}

}  // namespace choron
