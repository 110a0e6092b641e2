#pragma once

#include <functional>
#include <optional>

#include "bodies/state.h"
#include "geometry/cutting/cut.h"

namespace choron {

/// What a tool does to one piece.
struct Operation {
    Section section;              ///< through its `finest` matter
    Vec4 parting = Vec4::Zero();  ///< the velocity of what comes away above, relative to below
    bool drops_below = false;     ///< what lies below the section is thrown away
    bool goes_on = false;         ///< more of this cut may follow, so its marks must be kept
};

/// Asks `plan` about each of a body's pieces, and puts what is left of them in their place. Pins,
/// grabs, contacts and other cuts in progress carry over. Returns whether any matter was parted.
bool operate(State& state, Body& body, const std::function<Operation(Piece&)>& plan);

}  // namespace choron
