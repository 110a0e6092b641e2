#include "editing/handle_solver.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace choron {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostDescents = 40;
constexpr int kMostCorrections = 20;

/// As radians of turn plus strain: the most that one step may change any part, and what counts as
/// nothing.
constexpr double kLongestMove = 0.6;
constexpr double kSettledMove = 0.02;

/// A condition's compliance, as a part of its point's.
constexpr double kFirstRegularisation = 1e-2;
constexpr double kLastRegularisation = 1e-9;

/// An edit that meets its handles only by straining a part so much is no use to anyone.
constexpr double kMostStrain = 3.0;

/// Sequential quadratic programming: it linearises the conditions and solves, again and again. A
/// linear edit takes one step.
class HandleSolver {
public:
    HandleSolver(const PieceEdit& base, std::span<const ModalResponse> responses,
                 std::span<const Condition> conditions, std::span<const Handle> handles)
        : base_(base),
          basis_(*base.basis),
          responses_(responses),
          conditions_(conditions),
          handles_(handles),
          multipliers_(MatrixXd::Zero(basis_.count(), std::ssize(responses))),
          residuals_(4 * std::ssize(conditions)) {
        linearise();
    }

    /// Goes towards the cheapest edit. Linear conditions can ask for wild strains where a turn
    /// would do, so they start as springs that grow stiffer. Steps that swing to and fro are
    /// shortened.
    void descend() {
        if (!base_.warps) return;
        MatrixXd last_move = MatrixXd::Zero(multipliers_.rows(), multipliers_.cols());
        double step_scale = 1.0;
        double regularisation = kFirstRegularisation;
        for (int i = 0; i < kMostDescents; ++i) {
            const MatrixXd step =
                multipliers_for(residuals_ + linear_effect(multipliers_), regularisation) -
                multipliers_;
            const MatrixXd move = coordinates_of(step);
            const double size = size_of(move);
            const bool swings = step.cwiseProduct(last_move).sum() < 0.0 && size > kSettledMove;
            step_scale = swings ? step_scale / 2.0 : std::min(1.0, 1.2 * step_scale);
            advance(step, step_scale, size);
            if (step_scale * size < kSettledMove && (regularisation < kLastRegularisation ||
                                                     residuals_.norm() < 1e-3 * basis_.solid->size))
                return;
            if (step_scale * size < kLongestMove) regularisation /= 8.0;
            last_move = move;
        }
    }

    /// Closes what is left, by the cheapest changes.
    void correct() {
        const double enough = (base_.warps ? 1e-7 : 1e-11) * basis_.solid->size;
        for (int i = 0; i < kMostCorrections && residuals_.norm() > enough; ++i) {
            const MatrixXd step = multipliers_for(residuals_, 0.0);
            advance(step, 1.0, size_of(coordinates_of(step)));
        }
    }

    MatrixXd result() const {
        Eigen::Index worst = 0;
        const double residual =
            residuals_.reshaped(4, std::ssize(conditions_)).colwise().norm().maxCoeff(&worst);
        if (!(residual <= (base_.warps ? 1e-4 : 1e-7) * basis_.solid->size)) throw refusal(worst);
        for (const Condition& condition : conditions_) {
            const VectorXd z =
                amount_at(condition.terms[0].response, coordinates_of(multipliers_)).z;
            if (basis_.warp.strain(z.tail(basis_.elastic_count())) > kMostStrain)
                throw refusal(&condition - conditions_.data());
        }
        return multipliers_;
    }

private:
    /// The change of z at each response's step.
    MatrixXd coordinates_of(const MatrixXd& multipliers) const {
        MatrixXd z = MatrixXd::Zero(multipliers.rows(), multipliers.cols());
        for (int at = 0; at < z.cols(); ++at) {
            for (int by = 0; by < z.cols(); ++by)
                z.col(at) += multipliers.col(by).cwiseProduct(influence(by, at));
        }
        return z;
    }

    MatrixXd::ConstColXpr influence(int by, int at) const {
        return responses_[by].paths.col(responses_[at].step - base_.first + 1);
    }

    PieceEdit::Amount amount_at(int response, const MatrixXd& changes) const {
        PieceEdit::Amount amount = base_.amount_at(responses_[response].step);
        amount.z += changes.col(response);
        return amount;
    }

    double size_of(const MatrixXd& z) const {
        double most = 0.0;
        for (const auto own : z.colwise()) {
            const double rigid =
                basis_.rigid_count() > 0
                    ? (basis_.rigid_motions.bottomRows<6>() * own.head<Modes::kRigid>()).norm()
                    : 0.0;
            const VectorXd elastic = own.tail(basis_.elastic_count());
            most = std::max(most, rigid + basis_.warp.turn(elastic) + basis_.warp.strain(elastic));
        }
        return most;
    }

    void advance(const MatrixXd& step, double part, double size) {
        multipliers_ += (base_.warps ? std::min(part, kLongestMove / size) : 1.0) * step;
        linearise();
    }

    void linearise() {
        const MatrixXd changes = coordinates_of(multipliers_);
        jacobians_.clear();
        for (Eigen::Index row = 0; const Condition& condition : conditions_) {
            const Handle& handle = handles_[condition.handle];
            Vec4 residual = condition.seconds
                                ? *condition.seconds * handle.velocity.value_or(Vec4::Zero())
                                : handle.position.value_or(Vec4::Zero());
            for (const Term& term : condition.terms) {
                JacobianBlock& block = jacobians_.emplace_back(JacobianBlock{row, term.response});
                residual -= term.sign * term.probe.position(
                                            base_, amount_at(term.response, changes), &block.by_z);
                block.by_z *= term.sign;
            }
            residuals_.segment<4>(row) = residual;
            row += 4;
        }
    }

    VectorXd linear_effect(const MatrixXd& multipliers) const {
        const MatrixXd z = coordinates_of(multipliers);
        VectorXd effect = VectorXd::Zero(residuals_.size());
        for (const JacobianBlock& block : jacobians_)
            effect.segment<4>(block.row) += block.by_z * z.col(block.response);
        return effect;
    }

    /// The cheapest that have this linear effect. Conditions may repeat, so the matrix is
    /// regularised.
    MatrixXd multipliers_for(const VectorXd& effect, double regularisation) const {
        MatrixXd compliance = MatrixXd::Zero(effect.size(), effect.size());
        for (const JacobianBlock& a : jacobians_) {
            for (const JacobianBlock& b : jacobians_) {
                compliance.block<4, 4>(a.row, b.row) +=
                    (a.by_z * influence(b.response, a.response).asDiagonal())
                        .lazyProduct(b.by_z.transpose());
            }
        }
        for (Eigen::Index row = 0; row < effect.size(); row += 4) {
            auto own = compliance.diagonal().segment<4>(row).array();
            own += 1e-13 * own + regularisation * own.mean();
        }
        const VectorXd forces = compliance.ldlt().solve(effect);
        MatrixXd multipliers = MatrixXd::Zero(multipliers_.rows(), multipliers_.cols());
        for (const JacobianBlock& block : jacobians_)
            multipliers.col(block.response) +=
                block.by_z.transpose() * forces.segment<4>(block.row);
        return multipliers;
    }

    /// Blames the later of a condition's handle and the one nearest to it in time and on the body.
    HandleError refusal(Eigen::Index condition) const {
        const std::size_t own = conditions_[condition].handle;
        const Handle& handle = handles_[own];
        const auto remoteness = [&](const Condition& other) {
            const Handle& rival = handles_[other.handle];
            return std::tuple(other.handle == own, std::abs(rival.step - handle.step),
                              (rival.rest_point - handle.rest_point).norm());
        };
        const std::size_t rival = std::ranges::min_element(conditions_, {}, remoteness)->handle;
        if (rival == own || std::abs(handles_[rival].step - handle.step) > 1) {
            return {own, fmt::format("the handle at step {} is out of reach of the body's {} modes",
                                     handle.step, basis_.count())};
        }
        const auto [earlier, later] = std::minmax(own, rival);
        return {later,
                fmt::format("handles {} and {}, at steps {} and {}, contradict each other",
                            earlier + 1, later + 1, handles_[earlier].step, handles_[later].step)};
    }

    /// Of a term: the derivative of four rows by z at one response's step.
    struct JacobianBlock {
        Eigen::Index row;
        int response;
        Eigen::Matrix4Xd by_z;
    };

    const PieceEdit& base_;
    const Basis& basis_;
    std::span<const ModalResponse> responses_;
    std::span<const Condition> conditions_;
    std::span<const Handle> handles_;
    MatrixXd multipliers_;
    VectorXd residuals_;
    std::vector<JacobianBlock> jacobians_;
};

}  // namespace

MatrixXd solve_handles(const PieceEdit& base, std::span<const ModalResponse> responses,
                       std::span<const Condition> conditions, std::span<const Handle> handles) {
    HandleSolver solver(base, responses, conditions, handles);
    solver.descend();
    solver.correct();
    return solver.result();
}

}  // namespace choron
