#pragma once

#include <functional>

#include "bodies/state.h"

namespace choron {

/// No element of the piece is stretched more than this. Below the limit, it spares a closer look.
using StretchBound = std::function<double(const Body&, const Piece&)>;

/// Opens a crack where a piece is stretched past its material's `tear_stretch`, across the largest
/// principal stretch, or runs an open one on by a cell from its tip.
///
/// A piece has one crack at a time, and starts no other until the news of the last has crossed it.
/// So it rips into a few pieces, where testing each element by itself would make dust.
void tear(State& state, const StretchBound& bound = {});

}  // namespace choron
