#pragma once

#include <set>
#include <vector>

#include "bodies/state.h"

// A soft piece's matrix holds the time step, so it cannot take substeps as rigid pieces do. But one
// that is struck at its own length in a step would turn by radians, and slip past its contacts.
// Such pieces are taken out of the world for that step, into one of their own with a shorter step.

namespace choron {

struct FastImpact {
    std::set<ColliderId> pieces;  ///< the two, and all that they could reach in the step
    int substeps = 1;
};

/// Those that can be afforded. None has a piece that a hand or a pin holds.
std::vector<FastImpact> find_fast_impacts(const State& state);

/// A state with only those pieces and the obstacles, whose step is a substep.
State isolated(const State& state, const FastImpact& impact);

/// Takes pieces out of a state, and puts them back in their places when it ends.
class Absence {
public:
    Absence(State& state, std::span<const State> parts);
    Absence(const Absence&) = delete;
    Absence& operator=(const Absence&) = delete;
    ~Absence();

private:
    struct Absentee {
        Body* body;
        std::ptrdiff_t place;
        Piece piece;
    };
    std::vector<Absentee> absentees_;
};

}  // namespace choron
