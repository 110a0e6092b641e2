#pragma once

#include <functional>
#include <span>

#include "base/error.h"
#include "bodies/state.h"
#include "geometry/cutting/cut.h"

namespace choron {

/// What a tool does to one piece.
struct Operation {
    LevelSet level_set;           ///< through its `finest` matter; an empty one spares it
    Vec4 parting = Vec4::Zero();  ///< the velocity of what comes away above, relative to below
    bool drops_below = false;     ///< what lies below the cut is thrown away
    bool goes_on = false;         ///< more of this cut may follow, so its marks must be kept
};

/// No cut leaves a world with more.
inline constexpr int kMostPieces = 5000;

struct TooManyPieces : Error {
    TooManyPieces();
};

/// For a tool that works during a step, which goes on without it.
void warn_of(const TooManyPieces& refusal, const State& state);

/// Asks `plan` about each piece of some of a state's bodies, and puts what is left of them in their
/// place. Pins, grabs, contacts and other cuts in progress carry over. Returns whether any matter
/// was parted. If it throws `TooManyPieces`, none was.
bool operate(State& state, std::span<Body> bodies, const std::function<Operation(Piece&)>& plan);

}  // namespace choron
