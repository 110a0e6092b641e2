#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "bodies/ids.h"
#include "math/types.h"

namespace choron {

/// Names the parts of two colliders that touch: an edge and a ridge, or else a point and a marker.
struct Features {
    static constexpr int kSurface = -1;  ///< the point is against the other's surface
    static constexpr int kBuried = -2;   ///< it is deep inside, and the normal is the way out
    static constexpr int kOfBall = -3;   ///< a ball is against a tetrahedron that has the point
    static constexpr int kTwin = -4;     ///< it is against its twin on the other lip of a gash
    static constexpr int kWitness = -5;  ///< it is where two convex hulls are nearest, or were

    int side = 0;  ///< the collider that has the edge or the point
    int first = 0;
    int second = kSurface;

    auto operator<=>(const Features&) const = default;
};

/// A contact point that pushed in the last step. Its force is the next step's warm start.
struct CachedContact {
    /// False for the force of a pin, and for a way out of an overlap.
    bool is_touch() const {
        return other.body != ColliderId::kPins && features.second != Features::kBuried;
    }

    ColliderId other;
    Features features;
    Vec4 position = Vec4::Zero();
    Vec4 normal = Vec4::Zero();  ///< from the other collider to the piece that holds this
    Vec4 force = Vec4::Zero();   ///< on that piece
    double depth = 0.0;          ///< by which the step left the two in each other
};

/// What one step hands on to the next. A run needs it to go on to the same bits, but is as right
/// without it, so files keep it in a block that a reader may drop.
struct SolverCache {
    std::span<const CachedContact> contacts_with(ColliderId other) const {
        return std::ranges::equal_range(contacts, other, {}, &CachedContact::other);
    }

    /// In the order of `other` and then `features`. Only one of a pair's two pieces has them.
    std::vector<CachedContact> contacts;

    int still_steps = 0;  ///< for which it has been at rest
    /// How far a soft piece has gone in those: the mean of its moves, and their first moments.
    Eigen::Matrix<double, 4, 5> creep = Eigen::Matrix<double, 4, 5>::Zero();
    bool is_asleep = false;

    /// Whether a soft piece's matrix is that of whole implicit Euler steps, and not of stages; and
    /// if so, for how many steps stages would have suited it.
    bool takes_whole_steps = false;
    int misfit_steps = 0;

    int beat = 0;  ///< counts steps round and round, for searches that are made only now and then
    double leeway = 0.0;  ///< how much further a soft piece can deform before it may touch itself
};

}  // namespace choron
