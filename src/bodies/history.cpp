#include "bodies/history.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "bodies/set_kind.h"
#include "bodies/sleep.h"

namespace choron {
namespace {

constexpr std::size_t kMostUndos = 20;

/// Gives a body the pieces and pins that it had. An edit may since have put another in its place,
/// with fewer regions and fewer ids in use than those pieces have.
void restore_pieces(Body& body, const Body& old) {
    body.pieces = old.pieces;
    body.pins = old.pins;
    body.next_piece_id = std::max(body.next_piece_id, old.next_piece_id);
    body.next_vertex_id = std::max(body.next_vertex_id, old.next_vertex_id);
    for (std::size_t i = body.materials.size(); i < old.materials.size(); ++i)
        body.materials.push_back(old.materials[i]);
    for (Piece& piece : body.pieces) piece.incisions.clear();

    const Kind present_kind = std::exchange(body.kind, old.kind);
    set_kind(body, present_kind);
}

/// Goes to the last checkpoint of one list, and leaves the way back on the other.
void restore_checkpoint(State& state, std::vector<State::Checkpoint>& from,
                        std::vector<State::Checkpoint>& to) {
    if (from.empty()) return;
    std::vector<Body> bodies;
    for (const Body& old : *from.back().bodies) {
        const Body* now = state.find_body(old.id);
        Body& body = bodies.emplace_back(now != nullptr ? *now : old);
        if (body.kind != Kind::kStatic) restore_pieces(body, old);
    }
    to.push_back(
        {std::make_shared<std::vector<Body>>(std::exchange(state.bodies, std::move(bodies))),
         kNoStroke,
         std::make_shared<std::vector<Joint>>(std::exchange(state.joints, *from.back().joints))});
    from.pop_back();
    wake_all(state);
    state.grabs.clear();
    state.scalpels.clear();
    state.indenter.reset();
}

}  // namespace

void undoably(State& state, StrokeId stroke, const std::function<bool()>& tool) {
    if (stroke != kNoStroke &&
        std::ranges::count(state.history, stroke, &State::Checkpoint::stroke) > 0) {
        if (tool()) state.future.clear();
        return;
    }
    State::Checkpoint before{std::make_shared<std::vector<Body>>(state.bodies), stroke,
                             std::make_shared<std::vector<Joint>>(state.joints)};
    if (!tool()) return;
    if (state.history.size() == kMostUndos) state.history.erase(state.history.begin());
    state.history.push_back(std::move(before));
    state.future.clear();
}

void undo(State& state) {
    restore_checkpoint(state, state.history, state.future);
}

void redo(State& state) {
    restore_checkpoint(state, state.future, state.history);
}

}  // namespace choron
