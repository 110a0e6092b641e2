#pragma once

#include <algorithm>
#include <limits>

#include "physics/contact/link.h"

namespace choron {

/// A link in series with a dimple. The two are one spring, between the anchor and where the point
/// would be with no dimple.
struct Spring {
    /// The link's point is at `position`, and is dimpled by the link's present force.
    Spring(const Link& its_link, const Vec4& position, double dimple)
        : link(&its_link),
          offset(position - dimple * link->force - link->anchor),
          stiffness(1.0 / (dimple + link->give)) {}

    struct Reaction {
        double energy;
        double push;  ///< along the normal
        Vec4 hold;    ///< across it
        double slip;  ///< the grip over the force that sticking would need, or 1 if it sticks
    };

    double push(const Vec4& moved) const {
        return stiffness * std::max(0.0, -link->normal.dot(offset + moved));
    }

    Reaction react(const Vec4& moved) const {
        if (grip == 0.0 && push(moved) == 0.0) return {0.0, 0.0, Vec4::Zero(), 0.0};
        const Vec4 stretch = offset + moved;
        const double height = link->normal.dot(stretch);
        const Vec4 across = stretch - height * link->normal;
        const double push = stiffness * std::max(0.0, -height);
        const double needed = stiffness * across.norm();
        const double held = std::min(needed, grip);
        const double slip = needed < grip ? 1.0 : grip / std::max(needed, kTiny);
        return {(0.5 * push * push + held * (needed - 0.5 * held)) / stiffness, push,
                -slip * stiffness * across, slip};
    }

    Vec4 force(const Reaction& reaction) const {
        return reaction.push * link->normal + reaction.hold;
    }

    /// The derivative of minus the force by the stretch is `across` in every direction, but for
    /// these two: `more(direction, stiffness)` is called with what each has beyond that.
    template <class More>
    double tangent(const Reaction& reaction, More more) const {
        const double across = stiffness * reaction.slip;
        more(link->normal, (reaction.push > 0.0 ? stiffness : 0.0) - across);
        if (reaction.slip < 1.0) more(reaction.hold.normalized(), -across);
        return across;
    }

    /// Lets a contact's friction hold as much as this push allows.
    void set_grip(double push) {
        if (!link->normal.isZero()) grip = link->friction * push;
    }

    static constexpr double kTiny = std::numeric_limits<double>::min();

    const Link* link;
    Vec4 offset;  ///< from the anchor, before the point moves
    double stiffness;
    double grip = std::numeric_limits<double>::infinity();  ///< the most force across the normal
};

}  // namespace choron
