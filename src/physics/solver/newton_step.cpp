#include "physics/solver/newton_step.h"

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
constexpr double kContactGive = 0.03;

}  // namespace

bool NewtonStep::wants(int iteration) const {
    return !has_converged_ && !is_stuck_ && iteration < kMostNewtonIterations;
}

std::vector<Spring> NewtonStep::springs() {
    std::vector<Spring> all;
    for (const Link& link : links_) {
        if (pushes_.size() == all.size()) pushes_.push_back(link.force.dot(link.normal));
        const double push = pushes_[all.size()];
        const double dimple = kContactGive * system_.local_compliance(link.point);
        all.emplace_back(link, link.point.at(x_), link.normal.isZero() ? 0.0 : dimple)
            .set_grip(push);
    }
    return all;
}

void NewtonStep::aim_among_contacts() {
    const bool can_move = std::ssize(piece_.pinned) < x_.cols();
    if (can_move && aims_among_contacts_++ % kIterationsPerFactor == 0) {
        system_.newton().assemble(x_);
        is_stuck_ = !system_.newton().factor();
        lbfgs_.forget();
    }
    ProjectiveStep::aim();
}

void NewtonStep::solve(Points& forces) {
    if (aims_among_contacts_ == 0 || is_stuck_) return ProjectiveStep::solve(forces);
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

void NewtonStep::aim() {
    if (has_contacts()) return aim_among_contacts();
    move_.setZero(4, x_.cols());
    has_converged_ = has_converged_ || std::ssize(piece_.pinned) == x_.cols();
    if (!wants(0)) return;

    NewtonSystem& hessian = system_.newton();
    hessian.assemble(x_);
    downhill_ = -elastic_gradient_;
    for (Eigen::Index i = 0; i < x_.cols(); ++i) downhill_.col(i) += inertial_force(x_, i);
    for (const Spring& spring : springs()) {
        const Spring::Reaction reaction = spring.react(Vec4::Zero());
        spring.link->point.spread(spring.force(reaction), downhill_);
        if (spring.link->normal.isZero()) continue;
        Mat4 K = Mat4::Zero();
        const double across = spring.tangent(reaction, [&](const Vec4& along, double more) {
            K += more * along * along.transpose();
        });
        const Vec4 slide = reaction.slip < 1.0 ? reaction.hold.normalized() : Vec4::Zero();
        hessian.add(spring.link->point,
                    K + across * (Mat4::Identity() + caution_ * slide * slide.transpose()));
    }
    is_stuck_ = !hessian.factor();
    if (!is_stuck_) move_ = solve_with_grabs(downhill_);
}

// A handful is hundreds of vertices, and would fill the factor. Woodbury's formula keeps it out.
Points NewtonStep::solve_with_grabs(const Points& forces) {
    NewtonSystem& hessian = system_.newton();
    Points move = hessian.solve(forces);
    const Eigen::Index rank = 4 * std::ssize(grabs_);
    std::vector<Points> answers;
    Eigen::MatrixXd compliance(rank, rank);
    Eigen::VectorXd moved(rank);
    for (Eigen::Index k = 0; k < rank; ++k) {
        Points unit = Points::Zero(4, x_.cols());
        links_[k / 4].point.spread(Vec4::Unit(k % 4), unit);
        answers.push_back(hessian.solve(unit));
        for (Eigen::Index other = 0; other < rank; other += 4)
            compliance.col(k).segment<4>(other) = links_[other / 4].point.at(answers.back());
        compliance(k, k) += links_[k / 4].give;
        moved[k] = dot(unit, move);
    }
    if (rank == 0) return move;
    const Eigen::VectorXd pulls = compliance.partialPivLu().solve(moved);
    for (Eigen::Index k = 0; k < rank; ++k) move -= pulls[k] * answers[k];
    return move;
}

void NewtonStep::advance() {
    if (!wants(0)) return;
    const std::vector<Spring> links = springs();
    const double part = search_line(links);
    is_stuck_ = part == 0.0;
    caution_ = part < 1.0 ? 1.0 : caution_ / 4.0;
    if (part == 1.0) follow_forces(links);
}

// Forces are updated after every whole move while that goes well, and otherwise only once the
// positions have caught up with them.
void NewtonStep::follow_forces(const std::vector<Spring>& links) {
    std::vector<Vec4> forces;
    double link_error = 0.0;
    for (const Spring& spring : links) {
        const Link& link = *spring.link;
        const double push = pushes_[forces.size()];
        const Vec4 force = forces.emplace_back(spring.force(spring.react(link.point.at(move_))));
        const double change = (force - link.force).norm() + std::abs(force.dot(link.normal) - push);
        link_error = std::max(link_error, change / spring.stiffness);
    }
    const double moved = move_.cwiseAbs().maxCoeff();
    const double error = std::max(moved, link_error);
    has_converged_ = error < kNewtonTolerance * piece_.solid->size;
    if (!has_converged_ && eagerness_ < 0.7 && moved > 0.3 * link_error) return;

    for (std::size_t i = 0; i < forces.size(); ++i) {
        links_[i].force = forces[i];
        pushes_[i] += eagerness_ * (forces[i].dot(links_[i].normal) - pushes_[i]);
    }
    if (error > 0.9 * std::exchange(last_error_, error))
        eagerness_ = std::max(0.1, 0.85 * eagerness_);
}

/// Takes the longest part of the move, by halving, that lowers the objective enough. Returns it.
double NewtonStep::search_line(const std::vector<Spring>& links) {
    const auto rest_of_objective = [&](double part, const Points& x) {
        double sum = inertial_energy(x);
        for (const Spring& spring : links)
            sum += spring.react(part * spring.link->point.at(move_)).energy;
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
