#include "editing/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/indices.h"

namespace choron {
namespace {

EditPlan without_goals(EditPlan plan) {
    for (Handle& handle : plan.handles) {
        if (handle.position) handle.position = Vec4::Zero();
        if (handle.velocity) handle.velocity = Vec4::Zero();
    }
    return plan;
}

/// A point a hair from a pin counts too: it would take the rest of the body a long way.
bool is_pinned(const Piece& piece, const EmbeddedPoint& point) {
    double free_weight = 0.0;
    for (const auto& [vertex, weight] : point.terms) {
        if (std::ranges::count(piece.pinned, vertex, &PinnedVertex::vertex) == 0)
            free_weight += weight;
    }
    return free_weight < 0.01;
}

/// Such a piece has no modes.
bool is_held_fast(const Body& body, const Piece& piece) {
    return std::ssize(piece.pinned) >=
           (body.kind == Kind::kRigid ? 1 : piece.solid->mesh.vertex_count());
}

}  // namespace

Editor::Editor(Original original, const Edits& earlier)
    : original_(std::move(original)), bases_(earlier.pieces.size()) {
    std::ranges::transform(earlier.pieces, bases_.begin(), &PieceEdit::basis);
}

Edits Editor::solve(const EditPlan& plan) {
    if (EditPlan outline = without_goals(plan); outline != prepared_) {
        prepared_.reset();
        prepare(plan);
        prepared_ = std::move(outline);
    }
    Edits edits{plan, std::vector<PieceEdit>(problems_.size())};
    std::ranges::transform(problems_, edits.pieces.begin(), [&](const PieceProblem& problem) {
        return problem.solve(plan.handles);
    });
    return edits;
}

std::vector<Vec4> Editor::path_of(const Edits& edits, std::size_t handle) {
    for (std::size_t i = 0; i < problems_.size(); ++i) {
        if (problems_[i].has_handle(handle))
            return problems_[i].path_of(original_, edits.pieces[i],
                                        edits.plan.handles[handle].rest_point);
    }
    return {};
}

void Editor::prepare(const EditPlan& plan) {
    const auto [from, to] = plan.options.window.value_or(std::array{0, original_.last_step});
    if (to > original_.last_step)
        throw Error(fmt::format("the window ends at step {}, but the recording ends at step {}", to,
                                original_.last_step));
    if (plan.handles.size() > Handle::kMost)
        throw HandleError(Handle::kMost,
                          fmt::format("an edit has {} handles at most", Handle::kMost));
    problems_.clear();
    if (plan.options.loops) {
        const State start = original_.state_at(from);
        for (const Body& body : start.bodies) {
            if (body.kind == Kind::kStatic) continue;
            for (const Piece& piece : body.pieces) {
                if (!is_held_fast(body, piece)) add_problem(plan.options, body, piece, from);
            }
        }
    }

    // A piece's earliest handle decides what is edited, and later ones may be on what is cut from
    // it.
    std::vector<int> order = indices(plan.handles.size());
    std::ranges::sort(order, {}, [&](int i) { return std::pair(plan.handles[i].step, i); });
    for (const int index : order) {
        try {
            add_handle(plan, index);
        } catch (const Error& error) {
            throw HandleError(index, error.what());
        }
    }
}

void Editor::add_handle(const EditPlan& plan, std::size_t index) {
    const Handle& handle = plan.handles[index];
    if (handle.step < 0 || handle.step > original_.last_step)
        throw Error(no_such_step(handle.step, original_.last_step));
    if (const auto window = plan.options.window;
        window && (handle.step < (*window)[0] || handle.step > (*window)[1]))
        throw Error(fmt::format("step {} is outside the window, which is from {} to {}",
                                handle.step, (*window)[0], (*window)[1]));

    State state = original_.state_at(handle.step);
    const Body* body = state.find_body(handle.body);
    if (body == nullptr || body->pieces.empty())
        throw Error(fmt::format("the handle's body is not there at step {}", handle.step));
    if (body->kind == Kind::kStatic)
        throw Error(fmt::format("{} is static, and cannot be edited", body->name));
    const Spot spot = Spot::of(*body, handle.rest_point);
    const Piece& piece = body->pieces[spot.piece];
    if (is_pinned(piece, spot.point) || is_held_fast(*body, piece))
        throw Error(fmt::format("that point of {} is pinned at step {}", body->name, handle.step));

    const auto accepts = [&](PieceProblem& problem) {
        return problem.add_handle(index, handle, *body, state.settings.time_step);
    };
    if (std::ranges::any_of(problems_, accepts)) return;
    add_problem(plan.options, *body, piece, handle.step);
    accepts(problems_.back());
}

void Editor::add_problem(const EditOptions& options, const Body& body, const Piece& piece,
                         int step) {
    const auto known = std::ranges::find_if(
        bases_, [&](const auto& basis) { return basis->are_of(body, piece, options.modes); });
    const auto basis =
        known != bases_.end()
            ? *known
            : bases_.emplace_back(std::make_shared<Basis>(Modes::of(body, piece, options.modes)));
    problems_.emplace_back(original_, options, body.id, step, basis);
}

}  // namespace choron
