#include "physics/history.h"

#include <memory>
#include <utility>

#include "physics/rigid_shape.h"

namespace choron {
namespace {

constexpr std::size_t kMostUndos = 20;

}  // namespace

void undoably(State& state, StrokeId stroke, const std::function<bool()>& tool) {
    if (stroke != kNoStroke && !state.history.empty() && state.history.back().stroke == stroke) {
        tool();
        return;
    }
    auto before = std::make_shared<std::vector<Body>>(state.bodies);
    if (!tool()) return;
    if (state.history.size() == kMostUndos) state.history.erase(state.history.begin());
    state.history.push_back({std::move(before), stroke});
}

void undo(State& state) {
    if (state.history.empty()) return;
    for (const Body& old : *state.history.back().bodies) {
        Body* body = state.find_body(old.id);
        if (body == nullptr || body->kind == Kind::kStatic) continue;
        body->pieces = old.pieces;
        body->pins = old.pins;
        for (Piece& piece : body->pieces) piece.incisions.clear();
        set_kind(*body, std::exchange(body->kind, old.kind));
    }
    state.history.pop_back();
    state.grabs.clear();
    state.scalpels.clear();
    state.indenter.reset();
}

}  // namespace choron
