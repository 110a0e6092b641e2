#include "dynamics/projective_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/point_sums.h"

namespace choron {

namespace {

/// A piece is stiff if a wave crosses this share of it in a step.
constexpr double kStiffCrossings = 0.25;

}  // namespace

// The two stages have one Hessian, so the second keeps what the first has learnt.
void ProjectiveStep::begin(TimeStage stage) {
    SoftStep::begin(stage);
    if (stage == TimeStage::kSecond) return;
    lbfgs_.forget();
    unbalanced_ = {};
    step_scale_ = 1.0;
}

// Viscosity takes a pass over the elements, which counts as one of the first stage's iterations.
bool ProjectiveStep::wants(int iteration) const {
    const int all = settings_.iterations;
    if (stage() == TimeStage::kWhole) return iteration < all;
    const int first = (all - (system_.inputs().stiffening > 1.0 ? 1 : 0)) / 2;
    return iteration < std::max(1, stage() == TimeStage::kFirst ? first : all - all / 2);
}

bool ProjectiveStep::sways_falsely() const {
    return system_.is_slender() && system_.crossings() > kStiffCrossings;
}

// The curvature along the coasting makes successive steps conjugate.
void ProjectiveStep::learn_from_coasting() {
    Points start = aligned_start();
    hold_pinned(start);
    Points s = x_ - start;
    Points y = inverse_h2_ * s * system_.masses().asDiagonal() + elastic_gradient_ -
               try_at(start).gradient;
    const double curvature = dot(s, y);
    if (curvature > std::pow(system_.precision(), 2) * system_.total_weight())
        lbfgs_.learn({std::move(s), std::move(y), curvature});
}

void ProjectiveStep::find_direction() {
    evaluate();
    if (unbalanced_.size() == 0 && sways_falsely()) learn_from_coasting();
    unbalanced_ = points_from(x_.cols(), [&](Eigen::Index i) -> Vec4 {
        return inertial_force(x_, i) - elastic_gradient_.col(i) + forces_.col(i);
    });
    balance(unbalanced_);
    Points move = deformation_under(unbalanced_);

    // A material that stiffens can ask for a move of miles. That would fail, but only after the
    // constraints had been given the forces to stop it.
    if (!is_alone() || !own_constraints_->empty()) {
        const double furthest = largest_over_points(
            move.cols(), [&](Eigen::Index i) { return move.col(i).cwiseAbs().maxCoeff(); });
        if (furthest > piece_.solid->size) move *= piece_.solid->size / furthest;
    }
    aim_along(std::move(move));
}

Points ProjectiveStep::deformation_under(const Points& forces) {
    return lbfgs_.apply(copy_of(forces), [&](Points& b) {
        solve(b);
        if (step_scale_ < 1.0) b *= step_scale_;
    });
}

bool ProjectiveStep::advance_alone() {
    if (own_constraints_ == nullptr || !own_constraints_->empty()) return false;
    if (try_move()) move_rigidly();
    return true;
}

double ProjectiveStep::deform_under(Points forces) {
    further_forces_ = std::move(forces);
    further_move_ = deformation_under(further_forces_);
    return dot(further_forces_, further_move_);
}

bool ProjectiveStep::take_move(double part) {
    if (further_forces_.size() > 0) {
        for_each_point(x_.cols(), [&](Eigen::Index i) {
            unbalanced_.col(i) += part * further_forces_.col(i);
            move_.col(i) += part * further_move_.col(i);
            aimed_.col(i) = x_.col(i) + move_.col(i);
        });
        further_forces_ = {};
    }
    return try_move();
}

// With no L-BFGS history the move is a local/global step, which for ARAP never goes uphill.
// So a failed move drops the history. If there was none, the body is stiffer than the matrix takes
// it to be, as other models can be, and the matrix is trusted less.
bool ProjectiveStep::try_move() {
    Trial trial = try_at(std::exchange(aimed_, {}));
    const double energy = trial.energy;
    const Points& gradient = trial.gradient;

    // Along the move, the objective falls by `gain` at first order, and curves back by `bend`.
    Points gradient_change;
    const auto [gain, curvature, elastic_slope] =
        sums_along(move_, unbalanced_, inverse_h2_, system_.masses(), elastic_gradient_, gradient,
                   gradient_change);

    progress_ += std::abs(gain);
    double bend = curvature / 2.0;

    // That bend is the trapezoid rule's. The elastic energy shows its error, unless rounding hides
    // it. Where rounding hides the gradient too, the step has converged and has nothing to teach.
    const double precision = system_.precision();
    if (gain > precision * std::sqrt(system_.total_weight() * std::abs(elastic_energy_))) {
        bend += energy - elastic_energy_ - elastic_slope / 2.0;
    }
    if (gain > precision * precision * system_.total_weight()) {
        if (bend > gain || !std::isfinite(energy)) {
            if (lbfgs_.is_empty()) {
                if (step_scale_ == 1.0) restart();
                step_scale_ *= std::max(0.1, 0.5 * gain / bend);
            }
            lbfgs_.forget();
            return false;
        }
        lbfgs_.learn({std::move(move_), std::move(gradient_change), curvature});
    }
    adopt(std::move(trial));
    step_scale_ = std::min(1.0, 1.3 * step_scale_);
    return true;
}

// Coasting can carry a stiffening body so far that no number of iterations would bring it back, and
// it would gain energy without end. Where it was is then the better start.
void ProjectiveStep::restart() {
    Points x = piece_.x();
    hold_pinned(x);
    Trial trial = try_at(x);
    const double rise = inertial_energy(x) + trial.energy - inertial_energy(x_) - elastic_energy_ -
                        dot(forces_, x - x_);
    if (rise >= 0.0) return;
    adopt(std::move(trial));
    move_rigidly();
}

}  // namespace choron
