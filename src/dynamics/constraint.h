#pragma once

#include <algorithm>
#include <array>

#include "bodies/tolerances.h"
#include "dynamics/force_range.h"
#include "geometry/embedding.h"

namespace choron {

class SolverBody;

/// One end of a constraint.
struct Anchor {
    /// The part of its local compliance that it has to itself, if the vertices give it `shared`.
    double unshared_compliance(double shared) const {
        return std::max(local_compliance, shared) - (1.0 - kUnsharedCompliance) * shared;
    }

    SolverBody* body = nullptr;  ///< null for an end that forces do not move
    Vec4 position;               ///< at the start of the step
    EmbeddedView point{};        ///< on a soft piece, in terms of its vertices

    /// About how far a soft piece gives there under a unit force, beyond what it does as a whole.
    double local_compliance = 0.0;
};

/// Ties two anchors: a contact, a grab, a pin or a row of a joint. If they move by d0 and d1 in a
/// time h, its error is
///
///     C = offset + curvature + h drift + d0 - d1.
///
/// Its multiplier, `force`, acts on the first anchor and the opposite force on the second. It is an
/// unknown of the step, so constraints come and go with no change to any piece's factor.
///
/// With no normal the law is an equality, C = -compliance force. With one it is Coulomb's: the
/// force lies in the friction cone, pushes only where n . C = 0, and opposes any slip across n with
/// all that the cone allows. With no friction that is a plain bound. If its `range` lets it pull,
/// it is an equality along n alone, for as long as the force is within that.
struct Constraint {
    bool is_equality() const { return normal.isZero(0.0); }
    bool is_unilateral() const { return !is_equality() && !range.can_pull(); }
    bool pushes() const { return force.dot(normal) > 0.0; }
    double gap() const { return offset.dot(normal); }

    /// Whether its force is finite, so that it has no say in an impact.
    bool yields() const { return compliance > 0.0 || range.is_bounded(); }

    /// Whether neither end is soft.
    bool is_rigid() const {
        return anchors[0].point.terms.empty() && anchors[1].point.terms.empty();
    }

    /// The part of a rigid contact's gap that its force is not to change. An overlap is left to a
    /// pass that gives no speed.
    double held_gap() const {
        return !range.can_pull() && gap() < (pushes() ? kRestingGap * slop : 0.0) ? gap() : 0.0;
    }

    /// Its error after a time in which no end that forces move has moved.
    Vec4 still_error(double time) const { return offset + curvature + time * drift; }

    std::array<Anchor, 2> anchors;
    Vec4 offset = Vec4::Zero();
    Vec4 curvature = Vec4::Zero();  ///< what the ends add by leaving their tangents
    Vec4 drift = Vec4::Zero();      ///< the part of the velocity that comes from ends with no body
    Vec4 normal = Vec4::Zero();
    Vec4 force = Vec4::Zero();
    double compliance = 0.0;
    double friction = 0.0;
    double restitution = 0.0;
    double slop = 0.0;

    ForceRange range;

    bool is_joint = false;  ///< or a pin: it lasts, and must keep energy

    Vec4 blow = Vec4::Zero();  ///< the impulse of an impact that it has borne

    /// Those of one manifold follow each other, and share `source`.
    struct Id {
        int source = 0;
        int index = 0;
    };
    Id id;
};

}  // namespace choron
