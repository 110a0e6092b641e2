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

double kinetic_energy(const Points& v, const Eigen::VectorXd& masses) {
    return 0.5 * sum_over_points(
                     v.cols(), [&](Eigen::Index i) { return masses[i] * v.col(i).squaredNorm(); });
}

void clear(Points& points) {
    for_each_point(points.cols(), [&](Eigen::Index i) { points.col(i).setZero(); });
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
      forces_(4, piece.x().cols()) {}

void SoftStep::predict() {
    std::vector<Frame> placements(body_.pins.size());
    std::ranges::transform(body_.pins, placements.begin(), &Pin::placement);
    pinned_targets_.resize(4, std::ssize(piece_.pinned));
    for (int i = 0; i < pinned_targets_.cols(); ++i)
        pinned_targets_.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;

    start_kinetic_energy_ = kinetic_energy(piece_.v(), system_.masses());
    coast_from_start();
    is_predicted_ = true;
}

void SoftStep::coast_from_start() {
    origin_ = copy_of(piece_.x());
    x_ = combined(origin_, length_, piece_.v());
    coast(piece_.v());
}

/// Sets y for these velocities at the origin, and moves the guess as a whole to suit it.
void SoftStep::coast(const Points& velocities) {
    y_ = combined(origin_, length_, velocities, length_ * length_ * gravity());
    hold_pinned(x_);
    hold_pinned(y_);
    clear(forces_);
    move_rigidly();
    progress_ = 0.0;
}

void SoftStep::begin(TimeStage stage) {
    stage_ = stage;
    length_ = length_of(stage, settings_.time_step);
    inverse_h2_ = 1.0 / (length_ * length_);
    move_ = {};
    aimed_ = {};
    if (length_ != system_.inputs().stage_length) retime();
    is_evaluated_ = false;
    viscosity_.reset();
    extrapolated_shape_ = {};
    if (stage == TimeStage::kSecond) {
        // The shape is extrapolated apart from its turn, which would stretch it.
        if (system_.inputs().stiffening > 1.0)
            extrapolated_shape_ =
                combined(x_, kExtrapolation - 1.0, difference(x_, aligned_start()));
        const Points first_move = difference(x_, piece_.x());
        first_kick_ = difference(stage_velocities(), piece_.v());
        first_end_ = std::exchange(x_, combined(piece_.x(), 1.0 / kStageShare, first_move));
        origin_ = combined(origin_, kExtrapolation, first_move);
        coast(combined(piece_.v(), kExtrapolation, first_kick_));
    } else if (stage == TimeStage::kFirst || !is_predicted_) {
        coast_from_start();
    }
    is_predicted_ = false;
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
    Frame motion;
    if (!system_.is_clamped()) {
        const Eigen::VectorXd& masses = system_.anchored_masses();
        const Vec4 centre = RigidModes(piece_.x(), masses).centre();
        motion = Frame::about(centre, best_turn(piece_.x(), x_, masses),
                              RigidModes(x_, masses).centre() - centre);
    }
    return points_from(x_.cols(), [&](Eigen::Index i) { return motion * Vec4(piece_.x().col(i)); });
}

void SoftStep::aim_along(Points move) {
    move_ = std::move(move);
    aimed_ = combined(x_, 1.0, move_);
}

Points SoftStep::stage_velocities() const {
    return difference(x_, origin_, 1.0 / length_);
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
    return {this, point.at(piece_.x()), point, dot(pull, answer)};
}

void SoftStep::join(std::vector<Constraint>* constraints) {
    own_constraints_ = constraints;
    clear(forces_);
}

RigidModel SoftStep::model() {
    response_ = rigid_response(aimed_positions());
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
    const double work = unshared_work + sum_over_points(proposed_.cols(), [&](Eigen::Index i) {
                            return compliances[i] * proposed_.col(i).squaredNorm();
                        });
    RigidModes::Moments moments;
    sum_with_arms(proposed_, aimed_, response_.centre, moments.sum, moments.products);
    const Vec10 load = moments.resultant();
    Response response{load.dot(response_.compliance * load), softness_ * work, 0.0};
    Points forces = copy_of(proposed_);
    balance(forces);
    response.measured = deform_under(std::move(forces));
    softness_ = std::sqrt(softness_ * std::clamp(response.measured / work, 0.5, 1e3));
    return response;
}

void SoftStep::commit_forces(double part) {
    for_each_point(proposed_.cols(),
                   [&](Eigen::Index i) { forces_.col(i) += part * proposed_.col(i); });
    proposed_ = {};
}

void SoftStep::start_viscosity() {
    const double stiffening = system_.inputs().stiffening;
    if (stiffening == 1.0) return;
    const Points& shape = viscous_shape();
    Points gradient;
    const double energy = system_.elastic_energy(shape, gradient);
    if (stage_ != TimeStage::kSecond) start_stored_energy_ = energy / stiffening;
    viscosity_.emplace(stiffening - 1.0, shape, system_.masses(), energy, std::move(gradient));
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
        start_stored_energy_ = system_.elastic_energy(piece_.x(), gradient) / stiffening;
    const double before = *start_stored_energy_;
    const double after = stored_energy_;
    const double rounding = system_.precision() * std::sqrt(weight * std::abs(after));
    const double fall = sum_over_points(x_.cols(), [&, g = gravity()](Eigen::Index i) {
        return masses[i] * g.dot(x_.col(i) - piece_.x().col(i));
    });
    const Points v = stage_ == TimeStage::kWhole ? stage_velocities() : free_velocities();
    const double kinetic = kinetic_energy(v, masses);
    return {kinetic, kinetic - start_kinetic_energy_ - fall + after - before - rounding,
            start_kinetic_energy_ + std::abs(before), system_.total_weight()};
}

double SoftStep::vibration_energy() const {
    return kinetic_energy(vibration(stage_velocities()), system_.masses());
}

bool SoftStep::has_moving_pins() const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        if (pinned_targets_.col(i) != piece_.x().col(piece_.pinned[i].vertex)) return true;
    }
    return false;
}

void SoftStep::fly_freely() {
    const Vec4 rise = -0.5 * length_ * length_ * gravity();
    x_.colwise() += rise;
    origin_.colwise() += rise;
}

// A rebound acts on the shape that it ends with, whose inertia may be far from what it began with.
SolverBody::Passage SoftStep::passage() {
    const RigidModes start(piece_.x(), system_.anchored_masses());
    const RigidModes end(x_, system_.anchored_masses());
    const Mat10 mobility = rigid_mobility(end.mass(), end.second_moment());
    const double radius = piece_.solid->size / 2.0;
    return {{end.mass(), inertia_tensor(end.second_moment()), mobility.bottomRightCorner<6, 6>(),
             Vec10::Zero(), radius, kSolverTolerance * kSlop * radius},
            start.centre(),
            rigid_mobility(start.mass(), start.second_moment()) * start.momentum(piece_.v()),
            mobility * end.momentum(stage_velocities())};
}

void SoftStep::finish() {
    Points v = final_velocities();
    if (speed_share_ != 1.0) v *= speed_share_;

    const Points move = difference(x_, piece_.x());
    mean_speed_ = std::sqrt(2.0 * kinetic_energy(move, system_.masses()) / system_.mass()) /
                  settings_.time_step;
    const auto [sum, products] = RigidModes(x_, system_.masses()).mass_weighted_moments(move);
    mean_move_ << sum / system_.mass(), products / (system_.mass() * piece_.solid->size / 4.0);
    const double fastest = std::sqrt(
        largest_over_points(v.cols(), [&](Eigen::Index i) { return v.col(i).squaredNorm(); }));
    diverged_ = !std::isfinite(inertial_energy(x_) + elastic_energy_) ||
                !(fastest * settings_.time_step <= kWildMove * piece_.solid->size);
    if (diverged_) {
        piece_.v.edit().setZero();
    } else {
        piece_.x = std::move(x_);
        piece_.v = std::move(v);
        flow(piece_, body_.materials);
    }
}

double SoftStep::inertial_energy(const Points& x) const {
    return inverse_h2_ * kinetic_energy(difference(x, y_), system_.masses());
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
    transform_points(x_, 0.0, motion.rotation, x_, motion * Vec4(Vec4::Zero()));
    if (is_evaluated_)
        transform_points(elastic_gradient_, 0.0, motion.rotation, elastic_gradient_, Vec4::Zero());
    hold_pinned(x_);
}

void SoftStep::hold_pinned(Points& x) const {
    for (int i = 0; i < pinned_targets_.cols(); ++i) {
        const int vertex = piece_.pinned[i].vertex;
        x.col(vertex) = pinned_targets_.col(i);
        if (stage_ == TimeStage::kFirst)
            x.col(vertex) += (1.0 - kStageShare) * (piece_.x().col(vertex) - x.col(vertex));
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
    Vec10 lost = RigidModes(piece_.v(), masses).momentum(difference(x_, piece_.x()));
    if (stage_ == TimeStage::kSecond)
        lost +=
            kExtrapolation * RigidModes(first_kick_, masses).momentum(difference(x_, first_end_));
    lost.head<4>().setZero();

    // One that is crushed flat has next to no inertia, and would be given any amount of energy.
    const RigidModes end(x_, masses);
    const double given = 0.5 * lost.dot(rigid_mobility(end.mass(), end.second_moment()) * lost);
    if (given > start_kinetic_energy_ && given > kinetic_energy(v, system_.masses())) return v;
    return combined(v, 1.0, end.velocities(lost));
}

/// The part of some velocities that is no rigid motion which the pins allow.
Points SoftStep::vibration(const Points& v) const {
    const RigidModes allowed(x_, system_.anchored_masses());
    Points rest = difference(v, allowed.velocities(allowed.momentum(v)));
    for (const PinnedVertex& held : piece_.pinned) rest.col(held.vertex).setZero();
    return rest;
}

Points SoftStep::final_velocities() const {
    Points v = free_velocities();
    const double damping = settings_.damping + body_.materials.front().mass_damping;
    if (const double kept = vibration_share_ * std::exp(-damping * settings_.time_step); kept < 1.0)
        v = combined(v, kept - 1.0, vibration(v));
    if (rebound.isZero(0.0)) return v;
    const RigidModes allowed(x_, system_.anchored_masses());
    Vec10 momentum;
    momentum << allowed.mass() * rebound.head<4>(),
        inertia_tensor(allowed.second_moment()) * rebound.tail<6>();
    return v + allowed.velocities(momentum);
}

}  // namespace choron
