#include "dynamics/augmented_lagrangian.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bodies/tolerances.h"
#include "dynamics/block_system.h"
#include "dynamics/penalty.h"

namespace choron {
namespace {

/// Friction limits follow the normal forces for so many Newton steps. They could chase each other
/// for ever, so they are then held until the multipliers have been updated.
constexpr int kFollowingSteps = 6;

/// After so many, it is content with constraints that hold to within a slop. For each step fewer it
/// asks for twice the precision.
constexpr int kEagerSteps = 12;

/// The sum of J(a)^T K J(b) over a manifold, where K is a penalty's Hessian. Its isotropic part
/// needs only moments.
class IsotropicSum {
public:
    void add(const Vec4& a, const Vec4& b, double stiffness) {
        weight_ += stiffness;
        row_moment_ += stiffness * a;
        column_moment_ += stiffness * b;
        second_moment_.noalias() += (stiffness * b) * a.transpose();
    }

    void add_to(Mat10& K) const {
        if (weight_ == 0.0) return;
        K.diagonal().head<4>().array() += weight_;
        for (int plane = 0; plane < 6; ++plane) {
            const auto [i, j] = kPlaneAxes[plane];
            K(j, 4 + plane) += column_moment_[i];
            K(i, 4 + plane) -= column_moment_[j];
            K(4 + plane, j) += row_moment_[i];
            K(4 + plane, i) -= row_moment_[j];
        }
        K.bottomRightCorner<6, 6>() += inertia_tensor(second_moment_);
    }

private:
    double weight_ = 0.0;
    Vec4 row_moment_ = Vec4::Zero();
    Vec4 column_moment_ = Vec4::Zero();
    Mat4 second_moment_ = Mat4::Zero();
};

/// A penalty along a line of search, s + alpha r, reduced to the numbers that its slope needs.
struct PenaltyOnLine {
    void add_derivatives(double alpha, double& slope, double& curvature) const {
        const double normal_force = range.clamp(-stiffness * (normal_start + alpha * normal_rate));
        slope -= normal_force * normal_rate;
        if (range.has_within(normal_force)) curvature += stiffness * normal_rate * normal_rate;
        if (friction_limit == 0.0) return;
        const double along = slip_product + alpha * slip_rate;
        const double squared = slip_start + alpha * (slip_product + along);
        if (stiffness * stiffness * squared <= friction_limit * friction_limit) {
            slope += stiffness * along;
            curvature += stiffness * slip_rate;
        } else {
            const double secant = friction_limit / std::sqrt(squared);
            slope += secant * along;
            curvature += secant * std::max(0.0, slip_rate - along * along / squared);
        }
    }

    double stiffness;
    ForceRange range;
    double friction_limit;
    double normal_start;
    double normal_rate;
    double slip_start;    ///< |s|^2, across the normal
    double slip_product;  ///< s . r
    double slip_rate;     ///< |r|^2
};

struct Term : Penalty {
    Reaction reaction;
    Vec4 multiplier;
    Vec4 rate;              ///< of the stretch, along the line of search
    double regularisation;  ///< the compliance that stands in for none
    double slip_agreement;  ///< the cosine between its direction of slip and the last
};

/// Large islands would otherwise spend much of their time having memory mapped.
struct Workspace {
    std::vector<Term> terms;
    std::vector<PenaltyOnLine> line;
    std::vector<Mat4> matrices;  ///< one for each body
    BlockSystem system;
};

class AugmentedLagrangian {
public:
    AugmentedLagrangian(std::span<RigidModel> models, std::span<ConstraintRow> rows,
                        Workspace& work)
        : models_(models),
          rows_(rows),
          work_(work),
          terms_(work.terms),
          q_(10, std::ssize(models)) {
        for (int i = 0; i < q_.cols(); ++i) {
            q_.col(i) = models[i].motion;
            mass_ += models[i].mass;
        }
        terms_.resize(rows.size());
        work.matrices.resize(models.size());
        find_rates(q_);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            terms_[i].stretch = rows[i].error + terms_[i].rate;
            terms_[i].multiplier = rows[i].force;
        }
        set_penalties(true);
    }

    bool run(NewtonGoal goal) {
        constexpr int kMostGradientSteps = 40;
        bool has_answer = false;
        double last_violation = std::numeric_limits<double>::infinity();
        find_gradient(false);
        for (int step = 0, since_update = 1; step < goal.most_steps; ++step, ++since_update) {
            const bool guesses = since_update == 1;
            if (guesses) guess_active_set();
            assemble();
            const Motions direction = work_.system.solve(downhill_, kMostGradientSteps);
            if (guesses) {
                find_rates(direction);
                move(direction, 1.0);
            } else {
                search_line(direction);
            }
            find_gradient(since_update < kFollowingSteps);

            const Motions rest = work_.system.approximate(downhill_);
            const double error = size_of(rest);
            const double violation = worst_violation();
            if (!(error <= std::max(1.0, 0.1 * violation))) continue;

            const bool is_enough = violation * kSolverTolerance <= goal.slops;
            const bool is_last =
                violation <= 1.0 || (is_enough && violation * kSolverTolerance <=
                                                      std::min(1.0, std::exp2(step - kEagerSteps)));
            if (is_last) search_line(rest);
            update_multipliers();
            if (is_enough) {
                write_answer();
                has_answer = true;
                goal.slops = violation * kSolverTolerance;
            }
            if (is_last) break;
            if (violation > 0.25 * std::exchange(last_violation, violation))
                stiffening_ = std::min(10.0 * stiffening_, kMostStiffening);
            set_penalties(false);
            find_gradient(false);
            since_update = 0;
        }
        return has_answer;
    }

private:
    void write_answer() {
        for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].force = terms_[i].multiplier;
        for (int i = 0; i < q_.cols(); ++i) models_[i].motion = q_.col(i);
    }

    /// Calls `visit(first, last)` for each manifold's run of rows.
    template <class Visit>
    void for_each_manifold(const Visit& visit) const {
        for (std::size_t first = 0, last = 0; first < rows_.size(); first = last) {
            while (last < rows_.size() && rows_[last].manifold == rows_[first].manifold) ++last;
            visit(first, last);
        }
    }

    /// Takes each term's stretch for its row's error, and shifts that by the multiplier.
    void set_penalties(bool is_first) {
        for_each_manifold([&](std::size_t first, std::size_t last) {
            double load = 0.0;
            for (std::size_t i = first; i < last; ++i) load += terms_[i].multiplier.norm();
            for (std::size_t i = first; i < last; ++i) {
                const ConstraintRow& row = rows_[i];
                Term& term = terms_[i];
                Vec4& force = term.multiplier;
                term.regularisation = 0.0;
                if (row.rigid_compliance > 0.0 && row.compliance == 0.0) {
                    const double unloaded = kRegularisation * row.rigid_compliance / stiffening_;
                    const double loaded = std::max(kDeflectionUnderLoad * row.slop / load,
                                                   kRegularisation / (stiffening_ * mass_));
                    term.regularisation = std::min(unloaded, loaded);
                    // What it took to hold back an obstacle is not to be let loose afterwards.
                    const double wound =
                        term.regularisation * load / (row.slop + models_[row.bodies[0]].fall);
                    if (is_first && wound > 1.0) force /= wound;
                }
                const double compliance = term.regularisation;
                term.stretch -= compliance * force;
                term.normal = row.normal;
                term.range = row.range;
                term.stiffness = 1.0 / (compliance + row.compliance);
                term.friction_limit = row.normal.isZero(0.0)
                                          ? std::numeric_limits<double>::infinity()
                                          : row.friction * std::max(0.0, force.dot(row.normal));
                term.reaction.friction_force = force - force.dot(row.normal) * row.normal;
            }
        });
    }

    /// Leaves each term's stretch at its row's error.
    void update_multipliers() {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            Term& term = terms_[i];
            const Vec4 force = term.force(term.react(term.stretch));
            term.stretch += term.regularisation * term.multiplier;
            term.multiplier = force;
        }
    }

    Motions momenta(const Motions& q) const {
        Motions result(10, q.cols());
        for (int i = 0; i < q.cols(); ++i) {
            result.col(i).head<4>() = models_[i].mass * q.col(i).head<4>();
            result.col(i).tail<6>() = models_[i].inertia.lazyProduct(q.col(i).tail<6>());
        }
        return result;
    }

    /// J d, for each row.
    void find_rates(const Motions& d) {
        for (int i = 0; i < d.cols(); ++i) work_.matrices[i] = spin_matrix(d.col(i).tail<6>());
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const auto [a, b] = rows_[i].bodies;
            Vec4 rate = Vec4::Zero();
            if (a >= 0) rate += d.col(a).head<4>() + work_.matrices[a] * rows_[i].arms[0];
            if (b >= 0) rate -= d.col(b).head<4>() + work_.matrices[b] * rows_[i].arms[1];
            terms_[i].rate = rate;
        }
    }

    void find_gradient(bool follows_friction) {
        unbalanced_ = -momenta(q_);
        downhill_ = unbalanced_;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const ConstraintRow& row = rows_[i];
            Term& term = terms_[i];
            if (follows_friction && std::isfinite(term.friction_limit))
                term.friction_limit = row.friction * term.normal_force(term.stretch);
            const Vec4 last = term.reaction.friction_force;
            term.reaction = term.react(term.stretch);
            if (!term.reaction.is_active()) continue;
            if (term.reaction.stick < 1.0) {
                const Vec4& now = term.reaction.friction_force;
                term.slip_agreement =
                    last.dot(now) / (std::sqrt(last.squaredNorm() * now.squaredNorm()) + 1e-300);
            }
            add_force(row, term.force(term.reaction));
        }
    }

    /// Takes the contacts that push or just touch for equalities, and those that stick too. A stiff
    /// penalty would lose them for the least error, and find them again one at a time.
    void guess_active_set() {
        downhill_ = unbalanced_;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const ConstraintRow& row = rows_[i];
            Term& term = terms_[i];
            const double normal_force = term.multiplier.dot(row.normal);
            const double height = row.normal.dot(term.stretch);
            if (!row.normal.isZero(0.0) && !row.range.can_pull() &&
                (normal_force > 0.0 || height < kSolverTolerance * row.slop)) {
                term.reaction.normal_force = -term.stiffness * height;
                term.reaction.is_closed = true;
            }
            if ((term.multiplier - normal_force * row.normal).norm() <
                0.99 * row.friction * normal_force) {
                term.reaction.friction_force =
                    -term.stiffness * (term.stretch - height * row.normal);
                term.reaction.stick = 1.0;
            }
            term.slip_agreement = 0.0;
            add_force(row, term.force(term.reaction));
        }
    }

    void add_force(const ConstraintRow& row, const Vec4& force) {
        if (row.bodies[0] >= 0) downhill_.col(row.bodies[0]) += wrench(row.arms[0], force);
        if (row.bodies[1] >= 0) downhill_.col(row.bodies[1]) -= wrench(row.arms[1], force);
    }

    void assemble() {
        BlockSystem& system = work_.system;
        system.diagonal.resize(models_.size());
        for (std::size_t i = 0; i < models_.size(); ++i) {
            system.diagonal[i].setZero();
            system.diagonal[i].diagonal().head<4>().setConstant(models_[i].mass);
            system.diagonal[i].bottomRightCorner<6, 6>() = models_[i].inertia;
        }
        system.couplings.clear();
        for_each_manifold([&](std::size_t first, std::size_t last) { add_manifold(first, last); });
        system.factor();
    }

    void add_manifold(std::size_t first, std::size_t last) {
        while (first < last && !terms_[first].reaction.is_active()) ++first;
        if (first == last) return;
        BlockSystem& system = work_.system;
        const auto [a, b] = rows_[first].bodies;
        Mat10* const on_a = a < 0 ? nullptr : &system.diagonal[a];
        Mat10* const on_b = b < 0 ? nullptr : &system.diagonal[b];
        BlockSystem::Coupling* const both =
            a < 0 || b < 0
                ? nullptr
                : &system.couplings.emplace_back(BlockSystem::Coupling{a, b, 0.0, Mat10::Zero()});
        std::array<IsotropicSum, 3> sums;
        for (std::size_t i = first; i < last; ++i) {
            const Term& term = terms_[i];
            if (!term.reaction.is_active()) continue;
            const Vec4& arm_a = rows_[i].arms[0];
            const Vec4& arm_b = rows_[i].arms[1];
            const double isotropic =
                term.hessian(term.reaction, term.slip_agreement, [&](const Vec4& way, double more) {
                    const Vec10 at_a = wrench(arm_a, way);
                    const Vec10 at_b = wrench(arm_b, way);
                    if (on_a != nullptr)
                        *on_a += (more * at_a).eval().lazyProduct(at_a.transpose());
                    if (on_b != nullptr)
                        *on_b += (more * at_b).eval().lazyProduct(at_b.transpose());
                    if (both != nullptr)
                        both->block -= (more * at_a).eval().lazyProduct(at_b.transpose());
                });
            sums[0].add(arm_a, arm_a, isotropic);
            sums[1].add(arm_b, arm_b, isotropic);
            sums[2].add(arm_a, arm_b, -isotropic);
            if (both != nullptr) both->strength += 3.0 * isotropic + term.stiffness;
        }
        if (on_a != nullptr) sums[0].add_to(*on_a);
        if (on_b != nullptr) sums[1].add_to(*on_b);
        if (both != nullptr) sums[2].add_to(both->block);
    }

    // The objective is convex along the line, so Newton's method finds the root of its slope. It
    // comes from beyond, and so leaves active the constraints that stopped it.
    void search_line(const Motions& d) {
        constexpr int kMostTrials = 12;
        find_rates(d);
        work_.line.clear();
        for (const Term& term : terms_) {
            const double start = term.normal.dot(term.stretch);
            const double rate = term.normal.dot(term.rate);
            if (term.friction_limit == 0.0 && !term.range.can_pull() &&
                std::min(start, start + rate) >= 0.0)
                continue;
            const Vec4 slip = term.stretch - start * term.normal;
            const Vec4 slip_rate = term.rate - rate * term.normal;
            work_.line.push_back({term.stiffness, term.range, term.friction_limit, start, rate,
                                  slip.squaredNorm(), slip.dot(slip_rate),
                                  slip_rate.squaredNorm()});
        }
        const double first_slope = -downhill_.cwiseProduct(d).sum();
        const double inertial_slope = -unbalanced_.cwiseProduct(d).sum();
        const double inertial_curvature = momenta(d).cwiseProduct(d).sum();
        if (!(first_slope < 0.0)) return;

        double alpha = 1.0;
        double low = 0.0;
        double high = 1.0;
        for (int trial = 0; trial < kMostTrials; ++trial) {
            double slope = inertial_slope + alpha * inertial_curvature;
            double curvature = inertial_curvature;
            for (const PenaltyOnLine& own : work_.line)
                own.add_derivatives(alpha, slope, curvature);
            if (slope <= -0.1 * first_slope && (trial == 0 || slope >= 0.1 * first_slope)) break;
            (slope > 0.0 ? high : low) = alpha;
            alpha -= slope / curvature;
            if (std::isnan(alpha) || alpha <= low || alpha >= high) alpha = (low + high) / 2.0;
        }
        move(d, alpha);
    }

    /// The rates must be those of d.
    void move(const Motions& d, double alpha) {
        q_ += alpha * d;
        for (Term& term : terms_) term.stretch += alpha * term.rate;
    }

    /// Both in tolerances.
    double size_of(const Motions& d) const {
        double worst = 0.0;
        for (int i = 0; i < d.cols(); ++i) {
            const double own =
                d.col(i).head<4>().norm() + models_[i].radius * d.col(i).tail<6>().norm();
            worst = std::max(worst, own / models_[i].tolerance);
        }
        return worst;
    }

    double worst_violation() const {
        double worst = 0.0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const Term& term = terms_[i];
            const double share = term.regularisation / rows_[i].slop;
            worst = std::max(
                worst, share * share * (term.force(term.reaction) - term.multiplier).squaredNorm());
        }
        return std::sqrt(worst) / kSolverTolerance;
    }

    std::span<RigidModel> models_;
    std::span<ConstraintRow> rows_;
    Workspace& work_;
    std::vector<Term>& terms_;
    Motions q_;
    Motions unbalanced_;  ///< minus the inertial forces
    Motions downhill_;    ///< the same, with the penalties' forces
    double mass_ = 0.0;   ///< of all
    double stiffening_ = 1.0;
};

}  // namespace

bool solve_by_newton(std::span<RigidModel> models, std::span<ConstraintRow> rows, NewtonGoal goal) {
    thread_local Workspace workspace;
    return AugmentedLagrangian(models, rows, workspace).run(goal);
}

}  // namespace choron
