#include "dynamics/newton_step.h"
#include "linalg/point_sums.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {
namespace {

/// It has converged when no vertex would move by more than this part of its piece's size.
constexpr double kNewtonTolerance = 1e-8;
constexpr int kMostNewtonIterations = 500;

/// Among contacts it converges only linearly. It has a looser tolerance there, and one factor
/// serves several iterations.
constexpr double kContactTolerance = 1e-6;
constexpr int kIterationsPerFactor = 10;

/// A contact's spring gives this part of what the body does there.
constexpr double kContactCompliance = 0.03;

}  // namespace

bool NewtonStep::wants(int iteration) const {
    return !has_converged_ && !is_stuck_ && iteration < kMostNewtonIterations;
}

void NewtonStep::begin(TimeStage stage) {
    ProjectiveStep::begin(stage);
    regularisation_ = relaxation_ = 1.0;
    last_error_ = std::numeric_limits<double>::infinity();
    iterations_among_others_ = 0;
    last_x_ = {};
    is_stuck_ = false;
}

void NewtonStep::join(std::vector<Constraint>* constraints) {
    SoftStep::join(constraints);
    normal_forces_.clear();
    has_converged_ = false;
}

std::vector<Penalty> NewtonStep::penalties() {
    std::vector<Penalty> all;
    for (const Constraint& own : *own_constraints_) {
        if (normal_forces_.size() == all.size())
            normal_forces_.push_back(own.force.dot(own.normal));
        const Anchor& anchor = own.anchors[0];
        const double compliance =
            own.is_equality() ? 0.0 : kContactCompliance * system_.local_compliance(anchor.point);
        const Vec4 error = own.still_error(end_time()) + displacement(anchor);
        Penalty& term = all.emplace_back(Penalty{error - compliance * own.force, own.normal,
                                                 1.0 / (compliance + own.compliance)});
        if (!own.is_equality())
            term.friction_limit = own.friction * std::max(0.0, normal_forces_[all.size() - 1]);
    }
    return all;
}

void NewtonStep::find_direction_among_others() {
    const bool can_move = std::ssize(piece_.pinned) < x_.cols();
    if (can_move && iterations_among_others_++ % kIterationsPerFactor == 0) {
        system_.newton().assemble(x_, piece_.plastic);
        is_stuck_ = !system_.newton().factor();
        lbfgs_.forget();
    }
    ProjectiveStep::find_direction();
}

void NewtonStep::solve(Points& forces) {
    if (own_constraints_ != nullptr || iterations_among_others_ == 0 || is_stuck_)
        return ProjectiveStep::solve(forces);
    forces = system_.newton().solve(forces);
}

bool NewtonStep::take_move(double part) {
    last_x_ = x_;
    if (ProjectiveStep::take_move(part)) return true;
    last_x_ = {};
    return false;
}

void NewtonStep::move_rigidly() {
    ProjectiveStep::move_rigidly();
    has_converged_ = last_x_.size() > 0 &&
                     (x_ - last_x_).cwiseAbs().maxCoeff() < kContactTolerance * piece_.solid->size;
}

void NewtonStep::find_direction() {
    evaluate();
    if (own_constraints_ == nullptr) return find_direction_among_others();
    aim_along(Points::Zero(4, x_.cols()));
    has_converged_ = has_converged_ || std::ssize(piece_.pinned) == x_.cols();
    if (!wants(0)) return;

    NewtonSystem& hessian = system_.newton();
    hessian.assemble(x_, piece_.plastic);
    downhill_ = -elastic_gradient_;
    for (Eigen::Index i = 0; i < x_.cols(); ++i) downhill_.col(i) += inertial_force(x_, i);
    const std::vector<Penalty> terms = penalties();
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const Penalty::Reaction reaction = terms[i].react(terms[i].stretch);
        point_of(i).spread(terms[i].force(reaction), downhill_);
        if (terms[i].normal.isZero(0.0)) continue;
        Mat4 K = Mat4::Zero();
        const double isotropic = terms[i].hessian(
            reaction, 1.0 - regularisation_,
            [&](const Vec4& way, double more) { K += more * way * way.transpose(); });
        hessian.add(point_of(i), K + isotropic * Mat4::Identity());
    }
    is_stuck_ = !hessian.factor();
    if (!is_stuck_) aim_along(solve_with_grabs(downhill_));
}

// A grab holds hundreds of vertices, and would fill the factor. Woodbury's formula keeps it out.
Points NewtonStep::solve_with_grabs(const Points& forces) {
    NewtonSystem& hessian = system_.newton();
    Points move = hessian.solve(forces);
    std::vector<const Constraint*> grabs;
    for (const Constraint& own : *own_constraints_) {
        if (own.is_equality()) grabs.push_back(&own);
    }
    const Eigen::Index rank = 4 * std::ssize(grabs);
    std::vector<Points> answers;
    Eigen::MatrixXd compliance(rank, rank);
    Eigen::VectorXd moved(rank);
    for (Eigen::Index k = 0; k < rank; ++k) {
        Points unit = Points::Zero(4, x_.cols());
        grabs[k / 4]->anchors[0].point.spread(Vec4::Unit(k % 4), unit);
        answers.push_back(hessian.solve(unit));
        for (Eigen::Index other = 0; other < rank; other += 4)
            compliance.col(k).segment<4>(other) =
                grabs[other / 4]->anchors[0].point.at(answers.back());
        compliance(k, k) += grabs[k / 4]->compliance;
        moved[k] = dot(unit, move);
    }
    if (rank == 0) return move;
    const Eigen::VectorXd pulls = compliance.partialPivLu().solve(moved);
    for (Eigen::Index k = 0; k < rank; ++k) move -= pulls[k] * answers[k];
    return move;
}

bool NewtonStep::advance_alone() {
    if (own_constraints_ == nullptr) return false;
    if (!wants(0)) return true;
    const std::vector<Penalty> terms = penalties();
    const double part = search_line(terms);
    is_stuck_ = part == 0.0;
    regularisation_ = part < 1.0 ? 1.0 : regularisation_ / 4.0;
    if (part == 1.0) update_multipliers(terms);
    return true;
}

// Forces are updated after every whole move while that goes well, and otherwise only once the
// positions have caught up with them.
void NewtonStep::update_multipliers(const std::vector<Penalty>& terms) {
    std::vector<Constraint>& constraints = *own_constraints_;
    std::vector<Vec4> forces;
    double violation = 0.0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const Penalty& term = terms[i];
        const Vec4 force =
            forces.emplace_back(term.force(term.react(term.stretch + point_of(i).at(move_))));
        const double change = (force - constraints[i].force).norm() +
                              std::abs(force.dot(term.normal) - normal_forces_[i]);
        violation = std::max(violation, change / term.stiffness);
    }
    const double moved = move_.cwiseAbs().maxCoeff();
    const double error = std::max(moved, violation);
    has_converged_ = error < kNewtonTolerance * piece_.solid->size;
    if (!has_converged_ && relaxation_ < 0.7 && moved > 0.3 * violation) return;

    for (std::size_t i = 0; i < forces.size(); ++i) {
        constraints[i].force = forces[i];
        normal_forces_[i] +=
            relaxation_ * (forces[i].dot(constraints[i].normal) - normal_forces_[i]);
    }
    if (error > 0.9 * std::exchange(last_error_, error))
        relaxation_ = std::max(0.1, 0.85 * relaxation_);
}

/// Takes the longest part of the move, by halving, that lowers the objective enough. Returns it.
double NewtonStep::search_line(const std::vector<Penalty>& terms) {
    const auto rest_of_objective = [&](double part, const Points& x) {
        double sum = inertial_energy(x);
        for (std::size_t i = 0; i < terms.size(); ++i)
            sum += terms[i].energy(terms[i].stretch + part * point_of(i).at(move_));
        return sum;
    };
    const double before = elastic_energy_ + rest_of_objective(0.0, x_);
    const double rounding = system_.precision() * (system_.total_weight() + std::abs(before));
    const double gain = dot(downhill_, move_);
    for (int halvings = 0; halvings < 40; ++halvings) {
        const double part = std::ldexp(1.0, -halvings);
        Trial trial = try_at(x_ + part * move_);
        if (trial.energy + rest_of_objective(part, trial.x) <=
            before - 1e-4 * part * gain + rounding) {
            adopt(std::move(trial));
            return part;
        }
    }
    return 0.0;
}

}  // namespace choron
