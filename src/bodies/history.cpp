#include "bodies/history.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "bodies/inertia.h"
#include "bodies/sleep.h"

namespace choron {
namespace {

constexpr std::size_t kMostUndos = 20;

/// Goes to the last checkpoint of one list, and leaves the way back on the other.
void travel(State& state, std::vector<State::Checkpoint>& from,
            std::vector<State::Checkpoint>& to) {
    if (from.empty()) return;
    std::vector<Body> bodies;
    for (const Body& old : *from.back().bodies) {
        const Body* now = state.find_body(old.id);
        Body& body = bodies.emplace_back(now != nullptr ? *now : old);
        if (body.kind == Kind::kStatic) continue;
        body.pieces = old.pieces;
        body.pins = old.pins;
        for (Piece& piece : body.pieces) piece.incisions.clear();
        set_kind(body, std::exchange(body.kind, old.kind));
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
    travel(state, state.history, state.future);
}

void redo(State& state) {
    travel(state, state.future, state.history);
}

}  // namespace choron
