#include "dynamics/soft_step.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/plasticity.h"
#include "bodies/tolerances.h"
#include "dynamics/newton_step.h"
#include "dynamics/projective_step.h"
#include "linalg/point_sums.h"

namespace choron {
namespace {

/// A step has diverged if it moves a vertex by this many times its piece's size.
constexpr double kWildMove = 1e6;

/// A step that is short of converging may store this share more energy than the piece had, and
/// that of so much strain besides.
constexpr double kTameGain = 0.1;
constexpr double kTameStrain = 0.01;

}  // namespace

std::unique_ptr<SoftStep> SoftStep::make(const Settings& settings, Body& body, Piece& piece,
                                         PieceSystem& system) {
    if (settings.solver == Solver::kNewton)
        return std::make_unique<NewtonStep>(settings, body, piece, system);
    return std::make_unique<ProjectiveStep>(settings, body, piece, system);
}

SoftStep::SoftStep(const Settings& settings, Body& body, Piece& piece, PieceSystem& system)
    : SolverBody(body, piece),
      settings_(settings),
      system_(system),
      inverse_h2_(1.0 / (settings.time_step * settings.time_step)),
      forces_(Points::Zero(4, piece.x.cols())) {}

void SoftStep::predict() {
    std::vector<Frame> placements(body_.pins.size());
    std::ranges::transform(body_.pins, placements.begin(), &Pin::placement);
    pinned_targets_.resize(4, std::ssize(piece_.pinned));
    for (int i = 0; i < pinned_targets_.cols(); ++i)
        pinned_targets_.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;

    const double h = settings_.time_step;
    start_kinetic_energy_ = 0.5 * piece_.v.colwise().squaredNorm().dot(system_.masses());
    x_ = piece_.x + h * piece_.v;
    y_ = x_.colwise() + h * h * settings_.gravity;
    hold_pinned(x_);
    hold_pinned(y_);
    start_viscosity();
    adopt(try_at(std::move(x_)));
    move_rigidly();
    progress_ = 0.0;
}

Anchor SoftStep::anchor(const Vec4& position, EmbeddedView point) {
    return {this, position, point,
            std::max(kRegularisation * inertial_compliance(), system_.local_compliance(point))};
}

// Its vertices move together, so its local compliance is measured by a solve.
Anchor SoftStep::broad_anchor(EmbeddedView point) {
    Points pull = Points::Zero(4, x_.cols());
    point.spread(Vec4::Constant(0.5), pull);
    balance(pull);
    Points answer = pull;
    system_.solve(answer);
    return {this, point.at(piece_.x), point, dot(pull, answer)};
}

void SoftStep::join(std::vector<Constraint>* constraints) {
    own_constraints_ = constraints;
    forces_.setZero();
}

RigidModel SoftStep::model() {
    aimed_ = move_.size() == 0 ? x_ : aimed_positions();
    response_ = rigid_response(aimed_);
    const RigidResponse& response = response_;
    const double trace = response.second_moment.trace() + std::numeric_limits<double>::min();
    return {response.mass,
            inertia_tensor(response.second_moment) + 1e-13 * trace * Mat6::Identity(),
            response.compliance.bottomRightCorner<6, 6>(),
            response.compliance * response.load,
            piece_.solid->size / 2.0,
            kSoftSolverTolerance * piece_.solid->size};
}

// For the next iteration the model goes half way to being as soft as the piece turns out to be. A
// slab is stiff when it is squeezed and soft when it is bent, so going all the way would dither.
SoftStep::Response SoftStep::respond(Points proposed, double unshared_work) {
    proposed_ = std::move(proposed);
    if (proposed_.size() == 0) return {};
    const std::span<const double> compliances = system_.vertex_compliances();
    double work = unshared_work;
    for (int i = 0; i < proposed_.cols(); ++i)
        work += compliances[i] * proposed_.col(i).squaredNorm();
    RigidModes::Moments moments;
    sum_with_arms(proposed_, aimed_, response_.centre, moments.sum, moments.products);
    const Vec10 load = moments.resultant();
    Response response{load.dot(response_.compliance * load), softness_ * work, 0.0};
    Points forces = proposed_;
    balance(forces);
    response.measured = deform_under(std::move(forces));
    softness_ = std::sqrt(softness_ * std::clamp(response.measured / work, 0.5, 1e3));
    return response;
}

void SoftStep::commit_forces(double part) {
    if (proposed_.size() > 0) forces_ += part * std::exchange(proposed_, {});
}

// The system is already 1 + b times as stiff as the body.
void SoftStep::start_viscosity() {
    const double b = body_.materials.front().stiffness_damping / settings_.time_step;
    if (b == 0.0) return;
    Points gradient;
    const double energy = system_.elastic_energy(piece_.x, gradient);
    viscosity_.emplace(b, piece_.x, system_.masses(), energy, gradient);
}

SoftStep::Trial SoftStep::try_at(Points x) {
    Trial trial{.x = std::move(x)};
    trial.energy = system_.elastic_energy(trial.x, trial.gradient);
    if (viscosity_) viscosity_->apply(trial.x, trial.energy, trial.gradient);
    return trial;
}

void SoftStep::adopt(Trial trial) {
    x_ = std::move(trial.x);
    elastic_energy_ = trial.energy;
    elastic_gradient_ = std::move(trial.gradient);
}

double SoftStep::kinetic_energy() const {
    return 0.5 * inverse_h2_ * (x_ - piece_.x).colwise().squaredNorm().dot(system_.masses());
}

SoftStep::EnergyChange SoftStep::energy_change() {
    const Eigen::VectorXd& masses = system_.masses();
    const double stiffening = 1.0 + body_.materials.front().stiffness_damping / settings_.time_step;
    Points gradient;
    const double before = system_.elastic_energy(piece_.x, gradient);
    const double after = viscosity_ ? system_.elastic_energy(x_, gradient) : elastic_energy_;
    const double rounding =
        system_.precision() * std::sqrt(system_.total_weight() * std::abs(after));
    const Points move = x_ - piece_.x;
    const double kinetic = kinetic_energy();
    return {kinetic,
            kinetic - start_kinetic_energy_ - settings_.gravity.dot(move.lazyProduct(masses)) +
                (after - before - rounding) / stiffening,
            kTameGain * (start_kinetic_energy_ + std::abs(before) / stiffening) +
                kTameStrain * kTameStrain * system_.total_weight()};
}

void SoftStep::finish() {
    const Points v = speed_share_ * final_velocities();

    mean_speed_ = std::sqrt(2.0 * kinetic_energy() / system_.mass());
    const auto [sum, products] =
        RigidModes(x_, system_.masses()).moments((x_ - piece_.x) * system_.masses().asDiagonal());
    mean_move_ << sum / system_.mass(), products / (system_.mass() * piece_.solid->size / 4.0);
    const double fastest = v.cwiseAbs().maxCoeff();
    diverged_ = !std::isfinite(inertial_energy(x_) + elastic_energy_) || !v.allFinite() ||
                fastest * settings_.time_step > kWildMove * piece_.solid->size;
    if (diverged_) {
        piece_.v.setZero();
    } else {
        piece_.x = x_;
        piece_.v = v;
        flow(piece_, body_.materials);
    }
}

double SoftStep::inertial_energy(const Points& x) const {
    return 0.5 * inverse_h2_ * (x - y_).colwise().squaredNorm().dot(system_.masses());
}

Vec4 SoftStep::inertial_force(const Points& x, Eigen::Index vertex) const {
    return inverse_h2_ * system_.masses()[vertex] * (y_.col(vertex) - x.col(vertex));
}

double SoftStep::inertial_compliance() const {
    return 1.0 / (inverse_h2_ * system_.mass());
}

void SoftStep::balance(Points& forces) const {
    if (!system_.is_clamped()) RigidModes(x_, system_.anchored_masses()).balance(forces);
}

RigidResponse SoftStep::rigid_response(const Points& x) const {
    Points pull(4, x.cols());
    for (Eigen::Index i = 0; i < x.cols(); ++i) pull.col(i) = inertial_force(x, i) + forces_.col(i);
    const RigidModes modes(x, system_.anchored_masses());
    return {modes, modes.moments(pull), settings_.time_step};
}

// Forces that squeeze a light piece would turn it further for any slight turn that it has, and
// would magnify their own error.
void SoftStep::expect(const Vec10& motion, double pressure) {
    if (inertial_compliance() * pressure > kHardPress * piece_.solid->size)
        expected_motion_ = motion;
}

void SoftStep::move_rigidly() {
    if (system_.is_clamped()) return;
    const RigidResponse response = rigid_response(x_);
    Vec10 q = response.compliance * response.load;
    if (const std::optional<Vec10> expected = std::exchange(expected_motion_, {})) {
        q.tail<6>() = expected->tail<6>();
        const double doubt = expected->head<4>().norm() + kSlop * piece_.solid->size;
        if ((q - *expected).norm() > doubt) q = *expected;
    }
    progress_ += std::abs(q.dot(response.load));
    const Frame motion = response.motion(q);
    motion.move(x_);
    Frame{motion.rotation}.move(elastic_gradient_);
    hold_pinned(x_);
}

void SoftStep::hold_pinned(Points& x) const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        x.col(piece_.pinned[i].vertex) = pinned_targets_.col(i);
    }
}

Points SoftStep::final_velocities() const {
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
