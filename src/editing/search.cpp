#include "editing/search.h"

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
constexpr double kBoldestMove = 0.6;
constexpr double kSettledMove = 0.02;

/// How much a condition gives, as a part of what its point does.
constexpr double kFirstSlack = 1e-2;
constexpr double kLastSlack = 1e-9;

/// An edit that meets its handles only by straining a part so much is no use to anyone.
constexpr double kMostStrain = 3.0;

/// Solves the conditions as if they were linear, again and again. A linear edit takes one step.
class Search {
public:
    Search(const PieceEdit& blank, std::span<const Push> pushes,
           std::span<const Condition> conditions, std::span<const Handle> handles)
        : blank_(blank),
          basis_(*blank.basis),
          pushes_(pushes),
          conditions_(conditions),
          handles_(handles),
          strengths_(MatrixXd::Zero(basis_.count(), std::ssize(pushes))),
          misses_(4 * std::ssize(conditions)) {
        linearise();
    }

    /// Goes towards the cheapest edit. Linear conditions can ask for wild strains where a turn
    /// would do, so they start as springs that grow stiffer. Steps that swing to and fro are
    /// shortened.
    void descend() {
        if (!blank_.warps) return;
        MatrixXd last_move = MatrixXd::Zero(strengths_.rows(), strengths_.cols());
        double boldness = 1.0;
        double slack = kFirstSlack;
        for (int i = 0; i < kMostDescents; ++i) {
            const MatrixXd step =
                strengths_for(misses_ + linear_effect(strengths_), slack) - strengths_;
            const MatrixXd move = coordinates_of(step);
            const double size = size_of(move);
            const bool swings = step.cwiseProduct(last_move).sum() < 0.0 && size > kSettledMove;
            boldness = swings ? boldness / 2.0 : std::min(1.0, 1.2 * boldness);
            advance(step, boldness, size);
            if (boldness * size < kSettledMove &&
                (slack < kLastSlack || misses_.norm() < 1e-3 * basis_.solid->size))
                return;
            if (boldness * size < kBoldestMove) slack /= 8.0;
            last_move = move;
        }
    }

    /// Closes what is left, by the cheapest changes.
    void correct() {
        const double enough = (blank_.warps ? 1e-7 : 1e-11) * basis_.solid->size;
        for (int i = 0; i < kMostCorrections && misses_.norm() > enough; ++i) {
            const MatrixXd step = strengths_for(misses_, 0.0);
            advance(step, 1.0, size_of(coordinates_of(step)));
        }
    }

    MatrixXd result() const {
        Eigen::Index worst = 0;
        const double miss =
            misses_.reshaped(4, std::ssize(conditions_)).colwise().norm().maxCoeff(&worst);
        if (!(miss <= (blank_.warps ? 1e-4 : 1e-7) * basis_.solid->size)) throw refusal(worst);
        for (const Condition& condition : conditions_) {
            const VectorXd z = amount_at(condition.terms[0].push, coordinates_of(strengths_)).z;
            if (basis_.warp.strain(z.tail(basis_.elastic_count())) > kMostStrain)
                throw refusal(&condition - conditions_.data());
        }
        return strengths_;
    }

private:
    /// The change of z at each push's step.
    MatrixXd coordinates_of(const MatrixXd& strengths) const {
        MatrixXd z = MatrixXd::Zero(strengths.rows(), strengths.cols());
        for (int at = 0; at < z.cols(); ++at) {
            for (int by = 0; by < z.cols(); ++by)
                z.col(at) += strengths.col(by).cwiseProduct(influence(by, at));
        }
        return z;
    }

    MatrixXd::ConstColXpr influence(int by, int at) const {
        return pushes_[by].paths.col(pushes_[at].step - blank_.first + 1);
    }

    PieceEdit::Amount amount_at(int push, const MatrixXd& changes) const {
        PieceEdit::Amount amount = blank_.amount_at(pushes_[push].step);
        amount.z += changes.col(push);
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
        strengths_ += (blank_.warps ? std::min(part, kBoldestMove / size) : 1.0) * step;
        linearise();
    }

    void linearise() {
        const MatrixXd changes = coordinates_of(strengths_);
        slopes_.clear();
        for (Eigen::Index row = 0; const Condition& condition : conditions_) {
            const Handle& handle = handles_[condition.handle];
            Vec4 miss = condition.seconds
                            ? *condition.seconds * handle.velocity.value_or(Vec4::Zero())
                            : handle.position.value_or(Vec4::Zero());
            for (const Term& term : condition.terms) {
                Slope& slope = slopes_.emplace_back(Slope{row, term.push});
                miss -= term.sign *
                        term.probe.position(blank_, amount_at(term.push, changes), &slope.by_z);
                slope.by_z *= term.sign;
            }
            misses_.segment<4>(row) = miss;
            row += 4;
        }
    }

    VectorXd linear_effect(const MatrixXd& strengths) const {
        const MatrixXd z = coordinates_of(strengths);
        VectorXd effect = VectorXd::Zero(misses_.size());
        for (const Slope& slope : slopes_)
            effect.segment<4>(slope.row) += slope.by_z * z.col(slope.push);
        return effect;
    }

    /// The cheapest that have this linear effect. Conditions may repeat, so the matrix is lifted.
    MatrixXd strengths_for(const VectorXd& effect, double slack) const {
        MatrixXd compliance = MatrixXd::Zero(effect.size(), effect.size());
        for (const Slope& a : slopes_) {
            for (const Slope& b : slopes_) {
                compliance.block<4, 4>(a.row, b.row) +=
                    (a.by_z * influence(b.push, a.push).asDiagonal())
                        .lazyProduct(b.by_z.transpose());
            }
        }
        for (Eigen::Index row = 0; row < effect.size(); row += 4) {
            auto own = compliance.diagonal().segment<4>(row).array();
            own += 1e-13 * own + slack * own.mean();
        }
        const VectorXd forces = compliance.ldlt().solve(effect);
        MatrixXd strengths = MatrixXd::Zero(strengths_.rows(), strengths_.cols());
        for (const Slope& slope : slopes_)
            strengths.col(slope.push) += slope.by_z.transpose() * forces.segment<4>(slope.row);
        return strengths;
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

    /// Of a term: the derivative of four rows by z at one push's step.
    struct Slope {
        Eigen::Index row;
        int push;
        Eigen::Matrix4Xd by_z;
    };

    const PieceEdit& blank_;
    const Basis& basis_;
    std::span<const Push> pushes_;
    std::span<const Condition> conditions_;
    std::span<const Handle> handles_;
    MatrixXd strengths_;
    VectorXd misses_;
    std::vector<Slope> slopes_;
};

}  // namespace

MatrixXd search_pushes(const PieceEdit& blank, std::span<const Push> pushes,
                       std::span<const Condition> conditions, std::span<const Handle> handles) {
    Search search(blank, pushes, conditions, handles);
    search.descend();
    search.correct();
    return search.result();
}

}  // namespace choron
