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

/// Throughout a piece.
constexpr double kViolentStrain = 0.7;

double violent_energy(const PieceSystem& system) {
    return 0.5 * kViolentStrain * kViolentStrain * system.total_weight() /
           system.inputs().stiffening;
}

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
      length_(settings.time_step),
      inverse_h2_(1.0 / (settings.time_step * settings.time_step)),
      forces_(Points::Zero(4, piece.x.cols())) {}

void SoftStep::predict() {
    std::vector<Frame> placements(body_.pins.size());
    std::ranges::transform(body_.pins, placements.begin(), &Pin::placement);
    pinned_targets_.resize(4, std::ssize(piece_.pinned));
    for (int i = 0; i < pinned_targets_.cols(); ++i)
        pinned_targets_.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;

    start_kinetic_energy_ = 0.5 * piece_.v.colwise().squaredNorm().dot(system_.masses());
    origin_ = piece_.x;
    x_ = origin_ + length_ * piece_.v;
    coast(piece_.v);
    is_predicted_ = true;
}

/// Sets y for these velocities at the origin, and moves the guess as a whole to suit it.
void SoftStep::coast(const Points& velocities) {
    y_ = (origin_ + length_ * velocities).colwise() + length_ * length_ * gravity();
    hold_pinned(x_);
    hold_pinned(y_);
    forces_.setZero();
    move_rigidly();
    progress_ = 0.0;
}

void SoftStep::begin(TimeStage stage) {
    stage_ = stage;
    length_ = length_of(stage, settings_.time_step);
    inverse_h2_ = 1.0 / (length_ * length_);
    move_ = {};
    if (length_ != system_.inputs().stage_length) retime();
    viscosity_.reset();
    extrapolated_shape_ = {};
    if (stage == TimeStage::kSecond) {
        // The shape is extrapolated apart from its turn, which would stretch it.
        if (system_.inputs().stiffening > 1.0)
            extrapolated_shape_ = x_ + (kExtrapolation - 1.0) * (x_ - aligned_start());
        first_kick_ = stage_velocities() - piece_.v;
        first_end_ = x_;
        origin_ += kExtrapolation * (x_ - piece_.x);
        x_ = piece_.x + (x_ - piece_.x) / kStageShare;
        coast(piece_.v + kExtrapolation * first_kick_);
    } else if (stage == TimeStage::kFirst || !is_predicted_) {
        origin_ = piece_.x;
        x_ = origin_ + length_ * piece_.v;
        coast(piece_.v);
    }
    is_predicted_ = false;
    is_evaluated_ = false;
}

void SoftStep::evaluate() {
    if (std::exchange(is_evaluated_, true)) return;
    if (!viscosity_) start_viscosity();
    adopt(try_at(std::move(x_)));
}

void SoftStep::retime() {
    piece_.cache.takes_whole_steps = stage_ == TimeStage::kWhole;
    system_.change_to({piece_, body_.materials, settings_});
}

Points SoftStep::aligned_start() const {
    Points start = piece_.x;
    if (system_.is_clamped()) return start;
    const Eigen::VectorXd& masses = system_.anchored_masses();
    const Vec4 centre = RigidModes(start, masses).centre();
    Frame::about(centre, best_turn(start, x_, masses), RigidModes(x_, masses).centre() - centre)
        .move(start);
    return start;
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

void SoftStep::start_viscosity() {
    const double stiffening = system_.inputs().stiffening;
    if (stiffening == 1.0) return;
    const Points& shape = viscous_shape();
Points gradient;
    const double energy = system_.elastic_energy(shape, gradient);
    if (stage_ != TimeStage::kSecond) start_stored_energy_ = energy / stiffening;
    viscosity_.emplace(stiffening - 1.0, shape, system_.masses(), energy, gradient);
}

SoftStep::Trial SoftStep::try_at(Points x) {
    Trial trial{.x = std::move(x)};
    trial.energy = system_.elastic_energy(trial.x, trial.gradient);
    trial.stored = trial.energy / system_.inputs().stiffening;
    if (viscosity_) viscosity_->apply(trial.x, trial.energy, trial.gradient);
    return trial;
}

void SoftStep::adopt(Trial trial) {
    x_ = std::move(trial.x);
    elastic_energy_ = trial.energy;
    stored_energy_ = trial.stored;
    elastic_gradient_ = std::move(trial.gradient);
}

bool SoftStep::is_overstrained() const {
    return stored_energy_ > violent_energy(system_);
}

bool SoftStep::is_too_fast() const {
    return start_kinetic_energy_ > violent_energy(system_);
}

SoftStep::EnergyChange SoftStep::energy_change() {
    const Eigen::VectorXd& masses = system_.masses();
    const double stiffening = system_.inputs().stiffening;
    const double weight = system_.total_weight() / stiffening;
    if (Points gradient; !start_stored_energy_)
        start_stored_energy_ = system_.elastic_energy(piece_.x, gradient) / stiffening;
    const double before = *start_stored_energy_;
    const double after = stored_energy_;
    const double rounding = system_.precision() * std::sqrt(weight * std::abs(after));
    const Points move = x_ - piece_.x;
    const Points v = stage_ == TimeStage::kWhole ? stage_velocities() : free_velocities();
    const double kinetic = 0.5 * v.colwise().squaredNorm().dot(masses);
    return {kinetic,
            kinetic - start_kinetic_energy_ - gravity().dot(move.lazyProduct(masses)) + after -
                before - rounding,
            start_kinetic_energy_ + std::abs(before), system_.total_weight()};
}

double SoftStep::vibration_energy() const {
    return 0.5 * vibration(stage_velocities()).colwise().squaredNorm().dot(system_.masses());
}

bool SoftStep::has_moving_pins() const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        if (pinned_targets_.col(i) != piece_.x.col(piece_.pinned[i].vertex)) return true;
    }
    return false;
}

void SoftStep::fly_freely() {
    const Vec4 rise = -0.5 * length_ * length_ * gravity();
    x_.colwise() += rise;
    origin_.colwise() += rise;
}

SolverBody::Passage SoftStep::passage() {
    const RigidModes modes(piece_.x, system_.anchored_masses());
    const Mat10 mobility = rigid_mobility(modes.mass(), modes.second_moment());
    const double radius = piece_.solid->size / 2.0;
    return {
        {modes.mass(), inertia_tensor(modes.second_moment()), mobility.bottomRightCorner<6, 6>(),
         Vec10::Zero(), radius, kSolverTolerance * kSlop * radius},
        modes.centre(),
        mobility * modes.momentum(piece_.v),
        mobility * modes.momentum(stage_velocities())};
}

void SoftStep::finish() {
    const Points v = speed_share_ * final_velocities();

    mean_speed_ =
        std::sqrt((x_ - piece_.x).colwise().squaredNorm().dot(system_.masses()) / system_.mass()) /
        settings_.time_step;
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
    const Points pull = points_from(
        x.cols(), [&](Eigen::Index i) -> Vec4 { return inertial_force(x, i) + forces_.col(i); });
    const RigidModes modes(x, system_.anchored_masses());
    return {modes, modes.moments(pull), length_};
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
    for_each_range(x_.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        for (Eigen::Index i = first; i < end; ++i) {
            x_.col(i) = motion * Vec4(x_.col(i));
            if (i < elastic_gradient_.cols())
                elastic_gradient_.col(i) = motion.rotation * Vec4(elastic_gradient_.col(i));
        }
    });
    hold_pinned(x_);
}

void SoftStep::hold_pinned(Points& x) const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        const int vertex = piece_.pinned[i].vertex;
        x.col(vertex) = pinned_targets_.col(i);
        if (stage_ == TimeStage::kFirst)
            x.col(vertex) += (1.0 - kStageShare) * (piece_.x.col(vertex) - x.col(vertex));
    }
}

// A stage takes moments about where it ends, not where the step began, and so loses angular
// momentum: the sum of m v0 ^ (x - x0) in a whole step. A piece that is free to turn gets that
// back.
Points SoftStep::free_velocities() const {
    Points v = stage_velocities();
    if (!piece_.pinned.empty() &&
        (stage_ == TimeStage::kWhole || system_.is_clamped() || has_moving_pins()))
        return v;
    const Eigen::VectorXd& masses = system_.anchored_masses();
    // With velocities in place of positions, angular momentum is such a sum.
    Vec10 lost = RigidModes(piece_.v, masses).momentum(x_ - piece_.x);
    if (stage_ == TimeStage::kSecond)
        lost += kExtrapolation * RigidModes(first_kick_, masses).momentum(x_ - first_end_);
    lost.head<4>().setZero();
    return v + RigidModes(x_, masses).velocities(lost);
}

/// The part of some velocities that is no rigid motion which the pins allow.
Points SoftStep::vibration(const Points& v) const {
    const RigidModes allowed(x_, system_.anchored_masses());
    Points rest = v - allowed.velocities(allowed.momentum(v));
    for (const PinnedVertex& held : piece_.pinned) rest.col(held.vertex).setZero();
    return rest;
}

Points SoftStep::final_velocities() const {
    Points v = free_velocities();
    const double damping = settings_.damping + body_.materials.front().mass_damping;
    if (const double kept = vibration_share_ * std::exp(-damping * settings_.time_step); kept < 1.0)
        v -= (1.0 - kept) * vibration(v);
    if (rebound.isZero(0.0)) return v;
    const RigidModes allowed(x_, system_.anchored_masses());
    Vec10 momentum;
    momentum << allowed.mass() * rebound.head<4>(),
        inertia_tensor(allowed.second_moment()) * rebound.tail<6>();
    return v + allowed.velocities(momentum);
}

}  // namespace choron
