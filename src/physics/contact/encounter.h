#pragma once

#include <array>
#include <vector>

#include "math/hyperplane.h"
#include "physics/contact/swept_hull.h"

namespace choron {

/// A place where two surfaces touch during a step, or come near it.
struct Encounter {
    /// On each side, a blend of contact points. Unused terms have no weight. A side that is a ball
    /// or a half-space has none at all.
    std::array<std::array<BlendTerm, 4>, 2> sides{};

    Vec4 normal = Vec4::Zero();  ///< from the second side to the first
    double gap = 0.0;            ///< along it, at the start
    double end_gap = 0.0;        ///< the same at the end, if nothing stops them
    Features features{};

    /// False if a gap below zero may only be how the two look along this normal, as at the rim of
    /// an oblique cut, and no overlap.
    bool is_sure = true;
    bool is_second_wall = false;  ///< the point is wedged in, and has another encounter already
};

/// One side of a search.
struct Seeker {
    const SweptHull& swept;
    bool is_soft;
};

struct Reach {
    double margin;  ///< surfaces that stay further apart than this have no encounter
    double depth;   ///< nor do those that start deeper in each other than this
};

/// The first's points against the second's tetrahedra, and its edges against the second's
/// triangles. The two may be the same. Both must be wrapped.
std::vector<Encounter> find_encounters(const Seeker& first, const Seeker& second, Reach reach);

/// The same again, when points have strayed. Of a crowded hull only those are tried, and the points
/// that they come near.
std::vector<Encounter> find_round_strays(const Seeker& first, const Seeker& second, Reach reach);

/// The same for only those features that touched before.
std::vector<Encounter> find_again(const Seeker& first, const Seeker& second, Reach reach,
                                  std::span<const Touch> touches);

/// Against all that lies behind a plane, which moves to `end`.
std::vector<Encounter> find_encounters(const Seeker& first, const Hyperplane& start,
                                       const Hyperplane& end, double margin);

/// A ball, and how far its centre goes.
struct SweptBall : Ball {
    Vec4 shift;
};

std::vector<Encounter> find_encounters(const SweptBall& first, const SweptHull& second,
                                       double margin);
std::vector<Encounter> find_encounters(const SweptBall& first, const SweptBall& second,
                                       double margin);
std::vector<Encounter> find_encounters(const SweptBall& first, const Hyperplane& start,
                                       const Hyperplane& end, double margin);

}  // namespace choron
