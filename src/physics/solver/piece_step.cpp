#include "physics/solver/piece_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {
namespace {

/// A step has diverged if it moves a vertex by this many times its piece's size.
constexpr double kWildMove = 1e6;

/// Contacts are modelled as giving at least this fraction of what the piece's inertia does, since
/// stiffer ones would be ill-conditioned. Each iteration then leaves this fraction of their error.
constexpr double kLeastDimple = 0.02;

}  // namespace

PieceStep::PieceStep(Piece& piece, const std::vector<Pin>& pins, std::vector<Grab*> grabs,
                     PieceSystem& system, const Settings& settings)
    : piece_(piece),
      pins_(pins),
      grabs_(std::move(grabs)),
      system_(system),
      settings_(settings),
      inverse_h2_(1.0 / (settings.time_step * settings.time_step)),
      floor_(piece, settings) {}

void PieceStep::predict() {
    std::vector<Frame> placements(pins_.size());
    std::ranges::transform(pins_, placements.begin(), &Pin::placement);
    pinned_targets_.resize(4, std::ssize(piece_.pinned));
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        pinned_targets_.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;
    }

    const double h = settings_.time_step;
    x_ = piece_.x + h * piece_.v;
    y_ = x_.colwise() + h * h * settings_.gravity;
    hold_pinned(x_);
    hold_pinned(y_);
    elastic_energy_ = system_.elastic_energy(x_, elastic_gradient_);

    move_rigidly();

    for (const Grab* grab : grabs_) links_.push_back(grab_link(*grab));
    add_links(floor_.resume());
}

void PieceStep::aim() {
    unbalanced_.resizeLike(x_);
    for (Eigen::Index i = 0; i < x_.cols(); ++i) {
        unbalanced_.col(i) = inertial_force(x_, i) - elastic_gradient_.col(i);
    }
    for (const Link& link : links_) link.point.spread(link.force, unbalanced_);
    balance(unbalanced_);
    move_ = deformation_under(unbalanced_);
}

void PieceStep::find_contacts() {
    add_links(floor_.find(x_, move_));
}

void PieceStep::advance() {
    const Points correction = correct_link_forces();
    if (!try_move()) return;
    for (int i = 0; i < correction.cols(); ++i) links_[i].force += correction.col(i);
    move_rigidly();
}

void PieceStep::finish() {
    const Points v = final_velocities();

    const double fastest = v.cwiseAbs().maxCoeff();
    diverged_ = !std::isfinite(inertial_energy(x_) + elastic_energy_) || !v.allFinite() ||
                fastest * settings_.time_step > kWildMove * piece_.solid->size;
    if (diverged_) {
        piece_.v.setZero();
        for (Link& link : links_) link.force.setZero();
    } else {
        piece_.x = x_;
        piece_.v = v;
    }
    piece_.contact_forces = floor_.forces(std::span(links_).subspan(grabs_.size()));
    for (std::size_t i = 0; i < grabs_.size(); ++i) grabs_[i]->force = links_[i].force;
}

double PieceStep::inertial_energy(const Points& x) const {
    return 0.5 * inverse_h2_ * (x - y_).colwise().squaredNorm().dot(system_.masses());
}

Vec4 PieceStep::inertial_force(const Points& x, Eigen::Index vertex) const {
    return inverse_h2_ * system_.masses()[vertex] * (y_.col(vertex) - x.col(vertex));
}

double PieceStep::inertial_compliance() const {
    return 1.0 / (inverse_h2_ * system_.masses().sum());
}

Points PieceStep::deformation_under(Points forces) {
    return lbfgs_.apply(std::move(forces), [&](Points& b) {
        system_.solve(b);
        if (trust_ < 1.0) b *= trust_;
    });
}

void PieceStep::balance(Points& forces) const {
    if (!system_.is_clamped()) RigidModes(x_, system_.anchored_masses()).balance(forces);
}

RigidResponse PieceStep::rigid_response(const Points& x) const {
    Points pull(4, x.cols());
    for (Eigen::Index i = 0; i < x.cols(); ++i) pull.col(i) = inertial_force(x, i);
    for (const Link& link : links_) link.point.spread(link.force, pull);
    const RigidModes modes(x, system_.anchored_masses());
    return {modes, modes.moments(pull), settings_.time_step};
}

void PieceStep::add_links(std::vector<Link> links) {
    const double least = kLeastDimple * inertial_compliance();
    for (Link& link : links) {
        link.dimple = std::max(least, system_.local_compliance(link.point));
        links_.push_back(link);
    }
}

// The spring is as stiff as the piece's whole inertia, so a free piece follows within a few steps.
// A handful's vertices move together, so its dimple is measured by a solve.
Link PieceStep::grab_link(const Grab& grab) {
    Points pull = Points::Zero(4, x_.cols());
    grab.handful.spread(Vec4::Constant(0.5), pull);
    balance(pull);
    return {.point = {grab.handful.terms},
            .anchor = grab.hand,
            .give = inertial_compliance(),
            .dimple = dot(pull, deformation_under(pull)),
            .force = grab.force};
}

// The links are solved on a model of the piece. One more solve shows how it really answers their
// new forces. If it gives more than the model did, only a part of the change is made, as by an
// exact line search, and the model is made as soft for the next iteration.
Points PieceStep::correct_link_forces() {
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
bool PieceStep::try_move() {
    Points x = x_ + move_;
    Points gradient;
    const double energy = system_.elastic_energy(x, gradient);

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
    if (gain > precision * std::sqrt(system_.total_weight() * elastic_energy_)) {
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
    x_ = std::move(x);
    elastic_energy_ = energy;
    elastic_gradient_ = std::move(gradient);
    trust_ = std::min(1.0, 1.3 * trust_);
    return true;
}

// Coasting can carry a stiffening body so far that no number of iterations would bring it back, and
// it would gain energy without end. Where it was is then the better start.
void PieceStep::retreat() {
    Points x = piece_.x;
    hold_pinned(x);
    Points gradient;
    const double energy = system_.elastic_energy(x, gradient);
    double rise = inertial_energy(x) + energy - inertial_energy(x_) - elastic_energy_;
    for (const Link& link : links_) rise -= link.force.dot(link.point.at(x) - link.point.at(x_));
    if (rise >= 0.0) return;
    x_ = std::move(x);
    elastic_energy_ = energy;
    elastic_gradient_ = std::move(gradient);
    move_rigidly();
}

void PieceStep::move_rigidly() {
    if (system_.is_clamped()) return;
    const Frame motion = rigid_response(x_).motion();
    motion.move(x_);
    Frame{motion.rotation}.move(elastic_gradient_);
    hold_pinned(x_);
}

void PieceStep::hold_pinned(Points& x) const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        x.col(piece_.pinned[i].vertex) = pinned_targets_.col(i);
    }
}

Points PieceStep::final_velocities() const {
    const double h = settings_.time_step;
    Points v = (x_ - piece_.x) / h;

    // Implicit Euler takes moments about where the step ends, not where it began, and so loses
    // the angular momentum h sum m v0 ^ v. A free piece gets that back.
    if (piece_.pinned.empty()) {
        // With the old velocities in place of positions, angular momentum is that sum.
        const RigidModes before(piece_.v, system_.masses());
        Vec10 lost = Vec10::Zero();
        lost.tail<6>() = h * before.momentum(v).tail<6>();
        v += RigidModes(x_, system_.masses()).velocities(lost);
    }
    if (settings_.damping > 0.0) {
        const RigidModes allowed(x_, system_.anchored_masses());
        const Points rigid = allowed.velocities(allowed.momentum(v));
        v = rigid + std::exp(-settings_.damping * h) * (v - rigid);
        for (const PinnedVertex& held : piece_.pinned) {
            v.col(held.vertex) = (x_.col(held.vertex) - piece_.x.col(held.vertex)) / h;
        }
    }
    return v;
}

}  // namespace choron
