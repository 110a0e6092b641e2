#pragma once

#include <vector>

#include "physics/contact/sprung_bodies.h"
#include "physics/solver/mover.h"

namespace choron {

/// Pieces that contacts join. The forces of all their links and contacts are found together, on a
/// model in which each is a rigid body that dimples locally. So a load passes down a whole stack at
/// once, and no piece's matrix ever hears of another piece.
class Island {
public:
    bool wants(int iteration) const;

    /// One iteration of all its members.
    void iterate();

    /// The last stage of that.
    void advance();

    /// Gives rigid members the velocities with which they leave their contacts.
    void rebound();

    std::vector<Mover*> members;
    std::vector<Contact*> contacts;

private:
    struct Ties;

    static Ties tie(const std::vector<Mover*>& movers, const std::vector<Contact*>& between);
    double believable_part(const Ties& ties, const Points& change) const;
};

}  // namespace choron
