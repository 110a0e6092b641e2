#pragma once

#include <algorithm>
#include <limits>

#include "dynamics/force_range.h"
#include "math/types.h"

namespace choron {

/// A constraint's term in the augmented Lagrangian: a spring of stiffness k, whose stretch s is the
/// constraint's error less what the present multiplier would stretch it by. With the friction limit
/// f held fixed, a contact's energy is convex:
///
///     k min(0, n . s)^2 / 2 + huber(|t|),    t = s - (n . s) n,
///
/// where huber is k |t|^2 / 2 until its slope reaches f, and straight from there. An equality has
/// no normal and no limit. With another `range`, the first term is straight outside that.
struct Penalty {
    struct Reaction {
        double normal_force = 0.0;
        Vec4 friction_force = Vec4::Zero();
        double stick =
            0.0;  ///< the limit over the force that sticking would need, or 1 if it sticks
        bool is_closed = false;  ///< it resists a move along the normal

        bool is_active() const { return is_closed || stick > 0.0 || normal_force != 0.0; }
    };

    double normal_force(const Vec4& s) const { return range.clamp(-stiffness * normal.dot(s)); }

    Reaction react(const Vec4& s) const {
        const double height = normal.dot(s);
        const double push = range.clamp(-stiffness * height);
        const bool is_closed = range.has_within(push);
        if (friction_limit == 0.0) return {push, Vec4::Zero(), 0.0, is_closed};
        const Vec4 slip = s - height * normal;
        const double needed = stiffness * slip.norm();
        const double stick = needed <= friction_limit ? 1.0 : friction_limit / needed;
        return {push, -stick * stiffness * slip, stick, is_closed};
    }

    Vec4 force(const Reaction& reaction) const {
        return reaction.normal_force * normal + reaction.friction_force;
    }

    double energy(const Vec4& s) const {
        const double push = normal_force(s);
        const double needed = stiffness * (s - normal.dot(s) * normal).norm();
        const double held = std::min(needed, friction_limit);
        return (push * (-stiffness * normal.dot(s) - 0.5 * push) + held * (needed - 0.5 * held)) /
               stiffness;
    }

    /// The Hessian is the value returned in every direction, but for two: `more(direction, value)`
    /// is called with what each has beyond that. Nothing resists a change in how far a point
    /// slides, so Newton's method would overshoot where it should stick. Only the share
    /// `slip_agreement` of that weakness is shown.
    template <class More>
    double hessian(const Reaction& reaction, double slip_agreement, const More& more) const {
        const double isotropic = stiffness * reaction.stick;
        const double along_normal = (reaction.is_closed ? stiffness : 0.0) - isotropic;
        if (along_normal != 0.0 && !normal.isZero(0.0)) more(normal, along_normal);
        if (reaction.stick > 0.0 && reaction.stick < 1.0 && slip_agreement > 0.0)
            more(Vec4(reaction.friction_force / friction_limit), -slip_agreement * isotropic);
        return isotropic;
    }

    Vec4 stretch;
    Vec4 normal;
    double stiffness;
    double friction_limit = std::numeric_limits<double>::infinity();
    ForceRange range{};
};

}  // namespace choron
