#include "editing/piece_problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "math/geodesic.h"

namespace choron {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostTracedSteps = 200;

/// The step nearest to `far`, from `near` on, up to which something holds that holds at `near`.
int last_step_where(int near, int far, const std::function<bool(int)>& holds) {
    if (holds(far)) return far;
    while (std::abs(far - near) > 1) {
        const int middle = std::midpoint(near, far);
        (holds(middle) ? near : far) = middle;
    }
    return near;
}

/// The coordinates of the edit that takes a piece from some positions nearest to others.
VectorXd coordinates_between(const PieceEdit& edit, const Points& from, const Points& to,
                             const VectorXd& masses) {
    const Basis& basis = *edit.basis;
    VectorXd z = VectorXd::Zero(basis.count());
    Points moves = to - from;
    if (basis.rigid_count() > 0) {
        const Vec4 start = from * masses / masses.sum();
        const Vec4 end = to * masses / masses.sum();
        const Mat4 turn = best_turn(from, to, masses);
        Vec10 motion;
        motion << end - start, log_rotation(edit.attitude.transpose() * turn * edit.attitude);
        z.head<Modes::kRigid>() = basis.rigid_motions.triangularView<Eigen::Lower>().solve(motion);
        moves = turn.transpose() * (to.colwise() - end) - (from.colwise() - start);
    }
    const std::vector<Mat4> rotations = local_rotations(*basis.solid, from);
    for (int v = 0; v < moves.cols(); ++v)
        moves.col(v) = masses[v] * rotations[v].transpose() * moves.col(v);
    z.tail(basis.elastic_count()) =
        basis.shapes.rightCols(basis.elastic_count()).transpose() * moves.reshaped();
    return z;
}

}  // namespace

PieceProblem::PieceProblem(const Original& original, const EditOptions& options, BodyId body,
                           int step, std::shared_ptr<const Basis> its_basis)
    : options_(options), lineage_(its_basis), base_{.body = body, .basis = std::move(its_basis)} {
    const Basis& modes = basis();
    State state = original.state_at(step);
    const Body& whole = *state.find_body(body);
    const Lineage::Descendant own = lineage_.descendants_in(whole).at(0);
    base_.attitude =
        best_turn(modes.solid->mesh.vertices, whole.pieces[own.piece].positions(), own.map->masses);
    base_.warps = options.warps || modes.elastic_count() == 0;
    find_span(original, step, state.step);

    std::vector<double> seconds(last_ - base_.first);
    for (int i = 0; i < std::ssize(seconds); ++i)
        seconds[i] = original.time_of(base_.first + i + 1) - original.time_of(base_.first + i);
    const std::vector<Oscillator::State> ends =
        options.loops ? loop_ends(original) : std::vector<Oscillator::State>(modes.count());

    const Material& material = whole.materials.front();
    base_.path.resize(modes.count(), std::ssize(seconds) + 2);
    base_.closing.setZero(base_.path.cols());
    oscillators_.reserve(modes.count());
    for (int i = 0; i < modes.count(); ++i) {
        const bool is_rigid = i < modes.rigid_count();
        const double lambda = is_rigid ? 0.0 : modes.eigenvalues[i];
        const double alpha = is_rigid ? 0.0 : state.settings.damping + material.mass_damping;
        oscillators_.emplace_back(lambda, alpha + material.stiffness_damping * lambda, seconds,
                                  holds_start_, holds_end_ ? std::optional(ends[i]) : std::nullopt);
        base_.path.row(i) = oscillators_.back().least_path();
    }
    if (options.loops) close_loop(original);
}

// A restart of the world ends it too, though the piece looks the same afterwards.
void PieceProblem::find_span(const Original& original, int step, int world_step) {
    const auto is_there = [&](int other) {
        State state = original.state_at(other);
        const Body* body = state.find_body(base_.body);
        return state.step - other == world_step - step && body != nullptr &&
               !lineage_.descendants_in(*body).empty();
    };
    const auto [from, to] = options_.window.value_or(std::array{0, original.last_step});
    base_.first = last_step_where(step, from, is_there);
    last_ = last_step_where(step, to, is_there);
    holds_start_ = options_.holds_start || options_.loops || base_.first > 0;
    holds_end_ = options_.holds_end || options_.loops || (last_ == to && to < original.last_step);
    if (last_ - base_.first < 2) throw Error("the piece is there for fewer than three steps");
    if (options_.loops && last_ - base_.first < to - from)
        throw Error("a loop needs every body from its first step to its last");
}

std::vector<Oscillator::State> PieceProblem::loop_ends(const Original& original) {
    const auto piece_at = [&](int step) {
        State state = original.state_at(step);
        const Body& body = *state.find_body(base_.body);
        const std::vector<Lineage::Descendant> descendants = lineage_.descendants_in(body);
        if (descendants.size() > 1 ||
            body.pieces[descendants[0].piece].solid->mesh.elements != basis().solid->mesh.elements)
            throw Error(fmt::format("{} is cut on the way, so it cannot loop", body.name));
        return body.pieces[descendants[0].piece];
    };
    const Piece start = piece_at(base_.first);
    const Piece end = piece_at(last_);
    const VectorXd masses = lumped_masses(*basis().solid, basis().materials);
    const double h = original.time_of(last_) - original.time_of(last_ - 1);
    const VectorXd z = coordinates_between(base_, end.positions(), start.positions(), masses);
    const VectorXd before = coordinates_between(base_, end.positions() - h * end.velocities(),
                                                start.positions() - h * start.velocities(), masses);
    std::vector<Oscillator::State> ends(z.size());
    for (int i = 0; i < z.size(); ++i) ends[i] = {z[i], (z[i] - before[i]) / h};
    return ends;
}

// What the modes leave is made up for evenly, with no jolt at either end.
void PieceProblem::close_loop(const Original& original) {
    State start = original.state_at(base_.first);
    State end = original.state_at(last_);
    const Body& first = *start.find_body(base_.body);
    const Body& last = *end.find_body(base_.body);
    const std::vector<Lineage::Descendant> descendants = lineage_.descendants_in(last);
    const Points reached =
        base_.changed(last, descendants, {last.pieces[descendants[0].piece].positions()},
                      base_.amount_at(last_))[0];
    base_.gap = first.pieces[lineage_.descendants_in(first)[0].piece].positions() - reached;
    const Eigen::ArrayXd t = Eigen::ArrayXd::LinSpaced(base_.closing.size() - 1, 0.0, 1.0);
    base_.closing.tail(t.size()) = t * t * (3.0 - 2.0 * t);
}

bool PieceProblem::add_handle(std::size_t index, const Handle& handle, const Body& body, double h) {
    if (handle.body != base_.body || !base_.covers(handle.step)) return false;
    const Spot spot = Spot::of(body, handle.rest_point);
    const std::vector<Lineage::Descendant> descendants = lineage_.descendants_in(body);
    if (std::ranges::count(descendants, spot.piece, &Lineage::Descendant::piece) == 0) return false;
    if (holds_start_ && handle.step == base_.first)
        throw Error(fmt::format("the edit starts at step {}, and its start is held", base_.first));
    if (holds_end_ && handle.step >= last_ - 1)
        throw Error(
            fmt::format("the edit ends at step {}, and its last two steps are held", last_));

    const Term now{Probe(base_, body, descendants, spot), response_at(handle.step), 1.0};
    if (handle.position) conditions_.push_back({index, std::nullopt, {now}});
    if (handle.velocity) {
        const Term before{Probe(base_, body, descendants, spot, h), response_at(handle.step - 1),
                          -1.0};
        conditions_.push_back({index, h, {now, before}});
    }
    return true;
}

int PieceProblem::response_at(int step) {
    const auto known = std::ranges::find(responses_, step, &ModalResponse::step);
    if (known != responses_.end()) return static_cast<int>(known - responses_.begin());
    ModalResponse& response = responses_.emplace_back(
        ModalResponse{step, MatrixXd::Zero(base_.path.rows(), base_.path.cols())});
    const bool stays_put = !options_.moves_rigidly && basis().elastic_count() > 0;
    for (int i = stays_put ? basis().rigid_count() : 0; i < basis().count(); ++i)
        response.paths.row(i) = oscillators_[i].response(step - base_.first + 1);
    return static_cast<int>(responses_.size()) - 1;
}

PieceEdit PieceProblem::solve(const std::vector<Handle>& handles) const {
    PieceEdit edit = base_;
    if (conditions_.empty()) return edit;
    const MatrixXd multipliers = solve_handles(base_, responses_, conditions_, handles);
    for (Eigen::Index k = 0; k < multipliers.cols(); ++k)
        edit.path += multipliers.col(k).asDiagonal() * responses_[k].paths;
    return edit;
}

bool PieceProblem::has_handle(std::size_t index) const {
    return std::ranges::count(conditions_, index, &Condition::handle) > 0;
}

std::vector<Vec4> PieceProblem::path_of(const Original& original, const PieceEdit& edit,
                                        const Vec4& rest_point) {
    if (std::exchange(traced_point_, rest_point) != rest_point) trace_.clear();
    if (trace_.empty()) {
        std::vector<int> steps;
        for (int step = base_.first; step <= last_;
             step += 1 + (last_ - base_.first) / kMostTracedSteps)
            steps.push_back(step);
        for (const ModalResponse& response : responses_)
            steps.push_back(std::max(response.step, base_.first));
        std::ranges::sort(steps);
        for (const int step : steps) {
            State state = original.state_at(step);
            const Body* body = state.find_body(base_.body);
            if (body == nullptr) continue;
            const Spot spot = Spot::of(*body, rest_point);
            const std::vector<Lineage::Descendant> descendants = lineage_.descendants_in(*body);
            if (std::ranges::count(descendants, spot.piece, &Lineage::Descendant::piece) > 0)
                trace_.emplace_back(step, Probe(base_, *body, descendants, spot));
        }
    }
    std::vector<Vec4> path(trace_.size());
    std::ranges::transform(trace_, path.begin(), [&](const auto& sample) {
        return sample.second.position(edit, edit.amount_at(sample.first));
    });
    return path;
}

}  // namespace choron
