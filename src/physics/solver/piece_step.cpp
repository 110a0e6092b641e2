#include "physics/solver/piece_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/solver/newton_step.h"
#include "physics/solver/projective_step.h"

namespace choron {
namespace {

/// A step has diverged if it moves a vertex by this many times its piece's size.
constexpr double kWildMove = 1e6;

}  // namespace

std::unique_ptr<PieceStep> PieceStep::make(State& state, Body& body, Piece& piece,
                                           PieceSystem& system) {
    if (state.settings.solver == Solver::kNewton)
        return std::make_unique<NewtonStep>(state, body, piece, system);
    return std::make_unique<ProjectiveStep>(state, body, piece, system);
}

PieceStep::PieceStep(State& state, Body& body, Piece& piece, PieceSystem& system)
    : Mover(state, body, piece),
      system_(system),
      inverse_h2_(1.0 / (settings_.time_step * settings_.time_step)),
      floor_(piece, settings_) {}

void PieceStep::predict() {
    pinned_targets_ = pinned_targets();
    const double h = settings_.time_step;
    x_ = piece_.x + h * piece_.v;
    y_ = x_.colwise() + h * h * settings_.gravity;
    hold_pinned(x_);
    hold_pinned(y_);
    start_viscosity();
    adopt(try_at(std::move(x_)));

    move_rigidly();

    for (const Grab* grab : grabs_) links_.push_back(grab_link(*grab, handful_dimple(*grab)));
    if (indenter_) add_links(dent_.find(piece_, *indenter_, x_));
    add_links(floor_.resume());
}

// The system is already 1 + b times as stiff as the body.
void PieceStep::start_viscosity() {
    const double b = body_.materials.front().stiffness_damping / settings_.time_step;
    if (b == 0.0) return;
    Points gradient;
    const double energy = system_.elastic_energy(piece_.x, gradient);
    viscosity_.emplace(b, piece_.x, system_.masses(), energy, gradient);
}

PieceStep::Trial PieceStep::try_at(Points x) {
    Trial trial{.x = std::move(x)};
    trial.energy = system_.elastic_energy(trial.x, trial.gradient);
    if (viscosity_) viscosity_->apply(trial.x, trial.energy, trial.gradient);
    return trial;
}

void PieceStep::adopt(Trial trial) {
    x_ = std::move(trial.x);
    elastic_energy_ = trial.energy;
    elastic_gradient_ = std::move(trial.gradient);
}

void PieceStep::find_contacts() {
    add_links(floor_.find(x_, move_));
}

void PieceStep::finish() {
    const Points v = final_velocities();

    const double fastest = v.cwiseAbs().maxCoeff();
    diverged_ = !std::isfinite(inertial_energy(x_) + elastic_energy_) || !v.allFinite() ||
                fastest * settings_.time_step > kWildMove * piece_.solid->size;
    if (diverged_) {
        piece_.v.setZero();
    } else {
        // Under a flat sheet the forces converge slowly, and a slight rise hardly strains it.
        if (piece_.solid->is_sheet()) floor_.lift(x_);
        piece_.x = x_;
        piece_.v = v;
    }
    piece_.contact_forces = floor_.forces(keep_forces());
}

double PieceStep::inertial_energy(const Points& x) const {
    return 0.5 * inverse_h2_ * (x - y_).colwise().squaredNorm().dot(system_.masses());
}

Vec4 PieceStep::inertial_force(const Points& x, Eigen::Index vertex) const {
    return inverse_h2_ * system_.masses()[vertex] * (y_.col(vertex) - x.col(vertex));
}

double PieceStep::inertial_compliance() const {
    return 1.0 / (inverse_h2_ * system_.mass());
}

void PieceStep::balance(Points& forces) const {
    if (!system_.is_clamped()) RigidModes(x_, system_.anchored_masses()).balance(forces);
}

RigidResponse PieceStep::rigid_response(const Points& x) const {
    Points pull(4, x.cols());
    for (Eigen::Index i = 0; i < x.cols(); ++i) pull.col(i) = inertial_force(x, i);
    for_each_force([&](BlendView point, const Vec4& force) { point.spread(force, pull); });
    const RigidModes modes(x, system_.anchored_masses());
    return {modes, modes.moments(pull), settings_.time_step};
}

// A handful's vertices move together, so its dimple is measured by a solve.
double PieceStep::handful_dimple(const Grab& grab) {
    Points pull = Points::Zero(4, x_.cols());
    grab.handful.spread(Vec4::Constant(0.5), pull);
    balance(pull);
    Points answer = pull;
    system_.solve(answer);
    return dot(pull, answer);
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
    if (const double damping = settings_.damping + body_.materials.front().mass_damping;
        damping > 0.0) {
        const RigidModes allowed(x_, system_.anchored_masses());
        const Points rigid = allowed.velocities(allowed.momentum(v));
        v = rigid + std::exp(-damping * h) * (v - rigid);
        for (const PinnedVertex& held : piece_.pinned) {
            v.col(held.vertex) = (x_.col(held.vertex) - piece_.x.col(held.vertex)) / h;
        }
    }
    return v;
}

}  // namespace choron
