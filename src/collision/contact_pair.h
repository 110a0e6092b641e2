#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "collision/collider.h"

namespace choron {

/// A place where two colliders touch during a step, or come near it.
struct ContactPoint {
    std::array<Vec4, 2> positions;  ///< on each, at the start
    Vec4 normal;                    ///< from the second to the first

    /// How much nearer the two points may come along the normal. If it is negative they overlap,
    /// and a soft side is to make up that much in this step.
    double gap;

    Features features;
    Vec4 force = Vec4::Zero();  ///< on the first
    double overlap = 0.0;       ///< between meshes: what is left of one once the gap is made up
    std::array<EmbeddedPoint, 2> embedded;  ///< for a soft side, its point in terms of its vertices

    /// How far the first is from the second across the normal. A fast pair closes that before it
    /// touches, which is no slip.
    Vec4 approach = Vec4::Zero();

    std::optional<Vec4> early_force;  ///< in the first of a step's two stages
};

/// Two colliders that are near each other during one step, and their manifold. A soft piece may be
/// both.
struct ContactPair {
    /// The narrow phase. It finds the points and gives them their warm starts. When it is called
    /// again, a soft pair keeps its points and gains more, and a rigid one starts afresh.
    void collide(double time_step);

    /// For a soft piece and a half-space: adds the points that reach that, or nearly, if the
    /// vertices go to x. `bounds` is round x.
    void collide_half_space(const Points& x, const Box& bounds, double time_step);

    /// For the same: moves out the points of x that the solver has left in the half-space.
    /// A solid may stay as deep as it can rise in a step.
    void lift_out(Points& x, double time_step);

    bool is_soft() const { return first->surface != nullptr || second->surface != nullptr; }
    double slop() const { return slop_between(*first, *second); }

    const Collider* first;  ///< it is dynamic
    const Collider* second;
    const SolverCache* cache;  ///< the first's
    Vec4* axis = nullptr;      ///< the pair cache's, if they have one
    std::vector<ContactPoint> points;
    bool has_collided = false;

    /// The contact points of a soft piece that began within `watched_height` of a half-space.
    std::vector<int> watched;
    double watched_height = -1.0;
};

}  // namespace choron
