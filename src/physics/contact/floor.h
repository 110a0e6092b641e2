#pragma once

#include <vector>

#include "physics/body.h"
#include "physics/contact/link.h"
#include "physics/settings.h"

namespace choron {

/// One piece against the floor, during one step. Without a floor it finds nothing.
class FloorContact {
public:
    FloorContact(const Piece& piece, const Settings& settings);

    /// Links for the contacts that pushed in the last step, with those forces.
    std::vector<Link> resume();

    /// Links for the further points that reach the floor, or nearly, if x makes this move.
    std::vector<Link> find(const Points& x, const Points& move);

    /// The forces of those links that are contacts with the floor.
    std::vector<ContactForce> forces(const std::vector<Link>& links) const;

private:
    Link link(int point);

    const Piece& piece_;
    const Settings& settings_;
    std::vector<double> lowest_;  ///< how low each contact point may be at the end of the step
    std::vector<bool> is_linked_;
};

}  // namespace choron
