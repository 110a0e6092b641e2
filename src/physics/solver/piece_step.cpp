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

/// Contacts are modelled as giving at least this fraction of what the piece's inertia does, since
/// stiffer ones would be ill-conditioned. Each iteration then leaves this fraction of their error.
constexpr double kLeastDimple = 0.02;

}  // namespace

std::unique_ptr<PieceStep> PieceStep::make(State& state, Body& body, Piece& piece,
                                           PieceSystem& system) {
    if (state.settings.solver == Solver::kNewton)
        return std::make_unique<NewtonStep>(state, body, piece, system);
    return std::make_unique<ProjectiveStep>(state, body, piece, system);
}

PieceStep::PieceStep(State& state, Body& body, Piece& piece, PieceSystem& system)
    : piece_(piece),
      system_(system),
      settings_(state.settings),
      inverse_h2_(1.0 / (settings_.time_step * settings_.time_step)),
      body_(body),
      indenter_(state.indenter),
      floor_(piece, settings_) {
    for (auto& [id, grab] : state.grabs) {
        if (grab.body == body.id && grab.piece == piece.id) grabs_.push_back(&grab);
    }
}

void PieceStep::predict() {
    std::vector<Frame> placements(body_.pins.size());
    std::ranges::transform(body_.pins, placements.begin(), &Pin::placement);
    pinned_targets_.resize(4, std::ssize(piece_.pinned));
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        pinned_targets_.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;
    }

    const double h = settings_.time_step;
    x_ = piece_.x + h * piece_.v;
    y_ = x_.colwise() + h * h * settings_.gravity;
    hold_pinned(x_);
    hold_pinned(y_);
    start_viscosity();
    adopt(try_at(std::move(x_)));

    move_rigidly();

    for (const Grab* grab : grabs_) links_.push_back(grab_link(*grab));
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
        for (Link& link : links_) link.force.setZero();
    } else {
        piece_.x = x_;
        piece_.v = v;
    }
    const std::span contacts = std::span(links_).subspan(grabs_.size());
    piece_.indenter_forces = dent_.forces(contacts);
    piece_.contact_forces = floor_.forces(contacts.subspan(dent_.size()));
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
    Points answer = pull;
    system_.solve(answer);
    return {.point = {grab.handful.terms},
            .anchor = grab.hand,
            .give = inertial_compliance(),
            .dimple = dot(pull, answer),
            .force = grab.force};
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
