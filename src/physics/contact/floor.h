#pragma once

#include <span>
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

    /// Raises the points of x that the links' forces have left in the floor.
    void lift(Points& x);

    /// The forces that push, given all the links that it has made, in order.
    std::vector<ContactForce> forces(std::span<const Link> links) const;

private:
    struct Candidate {
        int point;
        int vertex;  ///< the one that it rides on most
        double lowest;
    };

    double lowest(int point, double floor) const;
    void watch(double height, double floor);
    Link link(const Candidate& candidate);

    const Piece& piece_;
    const Settings& settings_;
    std::vector<bool> is_pinned_;
    double watched_height_ = -1.0;
    std::vector<Candidate> near_;
    std::vector<Candidate> linked_;
};

}  // namespace choron
