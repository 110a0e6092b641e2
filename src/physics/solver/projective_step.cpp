#include "physics/solver/projective_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {

void ProjectiveStep::aim() {
    unbalanced_.resizeLike(x_);
    for (Eigen::Index i = 0; i < x_.cols(); ++i) {
        unbalanced_.col(i) = inertial_force(x_, i) - elastic_gradient_.col(i);
    }
    for (const Link& link : links_) link.point.spread(link.force, unbalanced_);
    balance(unbalanced_);
    move_ = deformation_under(unbalanced_);
}

void ProjectiveStep::advance() {
    const Points correction = correct_link_forces();
    if (!try_move()) return;
    for (int i = 0; i < correction.cols(); ++i) links_[i].force += correction.col(i);
    move_rigidly();
}

Points ProjectiveStep::deformation_under(Points forces) {
    return lbfgs_.apply(std::move(forces), [&](Points& b) {
        system_.solve(b);
        if (trust_ < 1.0) b *= trust_;
    });
}

// The links are solved on a model of the piece. One more solve shows how it really answers their
// new forces. If it gives more than the model did, only a part of the change is made, as by an
// exact line search, and the model is made as soft for the next iteration.
Points ProjectiveStep::correct_link_forces() {
    if (links_.empty()) return {};
    const Points aimed = x_ + move_;
    const RigidResponse rigid = rigid_response(aimed);
    Points change = solve_links(links_, aimed, rigid, softness_);

    Points forces = Points::Zero(4, x_.cols());
    Vec10 load = Vec10::Zero();
    double dimples = 0.0;
    double known = 0.0;
    for (int i = 0; i < change.cols(); ++i) {
        const Link& link = links_[i];
        change.col(i) -= link.force;
        link.point.spread(change.col(i), forces);
        load += wrench(link.point.at(aimed) - rigid.centre, change.col(i));
        dimples += link.dimple * change.col(i).squaredNorm();
        known += link.give * change.col(i).squaredNorm();
    }
    if (dimples == 0.0) return change;
    known += load.dot(rigid.compliance * load);

    balance(forces);
    const Points answer = deformation_under(forces);
    const double measured = dot(forces, answer);
    const double part = std::min(1.0, (known + softness_ * dimples) / (known + measured));
    softness_ = std::clamp(measured / dimples, 0.5, 1e3);
    unbalanced_ += part * forces;
    move_ += part * answer;
    return part * change;
}

// With no L-BFGS history the move is a local/global step, which for ARAP never goes uphill.
// So a failed move drops the history. If there was none, the body is stiffer than the matrix takes
// it to be, as other models can be, and the matrix is trusted less.
bool ProjectiveStep::try_move() {
    Trial trial = try_at(x_ + move_);
    const auto& [x, energy, gradient] = trial;

    // Along the move, the objective falls by `gain` at first order, and curves back by `bend`.
    // This is serial work in every iteration, so it is all done in one pass.

    Points gradient_change(4, x.cols());
    Vec4 gains = Vec4::Zero();
    Vec4 curvatures = Vec4::Zero();
    Vec4 elastic_slopes = Vec4::Zero();
    for (Eigen::Index i = 0; i < x.cols(); ++i) {
        const Vec4 s = move_.col(i);
        const Vec4 y =
            inverse_h2_ * system_.masses()[i] * s + gradient.col(i) - elastic_gradient_.col(i);
        gains += s.cwiseProduct(unbalanced_.col(i));
        curvatures += s.cwiseProduct(y);
        elastic_slopes += s.cwiseProduct(gradient.col(i) + elastic_gradient_.col(i));
        gradient_change.col(i) = y;
    }
    const double gain = gains.sum();
    double bend = curvatures.sum() / 2.0;

    // That bend is the trapezoid rule's. The elastic energy shows its error, unless rounding hides
    // it. Where rounding hides the gradient too, the step has converged and has nothing to teach.
    const double precision = system_.precision();
    if (gain > precision * std::sqrt(system_.total_weight() * std::abs(elastic_energy_))) {
        bend += energy - elastic_energy_ - elastic_slopes.sum() / 2.0;
    }
    if (gain > precision * precision * system_.total_weight()) {
        if (bend > gain || !std::isfinite(energy)) {
            if (lbfgs_.is_empty()) {
                if (trust_ == 1.0) retreat();
                trust_ *= std::max(0.1, 0.5 * gain / bend);
            }
            lbfgs_.forget();
            return false;
        }
        lbfgs_.learn({std::move(move_), std::move(gradient_change), curvatures.sum()});
    }
    adopt(std::move(trial));
    trust_ = std::min(1.0, 1.3 * trust_);
    return true;
}

// Coasting can carry a stiffening body so far that no number of iterations would bring it back, and
// it would gain energy without end. Where it was is then the better start.
void ProjectiveStep::retreat() {
    Points x = piece_.x;
    hold_pinned(x);
    Trial trial = try_at(x);
    double rise = inertial_energy(x) + trial.energy - inertial_energy(x_) - elastic_energy_;
    for (const Link& link : links_) rise -= link.force.dot(link.point.at(x) - link.point.at(x_));
    if (rise >= 0.0) return;
    adopt(std::move(trial));
    move_rigidly();
}

}  // namespace choron
