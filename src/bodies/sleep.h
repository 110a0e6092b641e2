#pragma once

#include <functional>

#include "bodies/state.h"

// A step wakes the sleepers that an awake piece comes near. So a command need only wake the pieces
// that it changes, and those that rested on what it takes away.

namespace choron {

/// Whether a step has anything to do about it. A sleeper that has been given a speed is awake.
inline bool is_active(const Piece& piece) {
    return !piece.cache.is_asleep || !(piece.pose ? piece.pose->is_still() : piece.v().isZero(0.0));
}

void wake(Piece& piece);
void wake(Body& body);
void wake_all(State& state);

/// For colliders that are about to go or to change: drops the cached contacts that they have a
/// part in, and wakes both sides of each.
void release_contacts(State& state, const std::function<bool(ColliderId)>& is_going);
void release_contacts(State& state, BodyId going);

}  // namespace choron
