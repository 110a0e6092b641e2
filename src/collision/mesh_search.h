#pragma once

#include <array>
#include <vector>

#include "bodies/solver_cache.h"
#include "collision/swept_mesh.h"

namespace choron {

/// A place where two surfaces touch during a step, or come near it.
struct Proximity {
    /// A weighted mean of a mesh's points. Unused terms have no weight, and a ball has none at all.
    using Side = std::array<VertexWeight, 4>;

    std::array<Side, 2> sides{};

    Vec4 normal = Vec4::Zero();  ///< from the second side to the first
    double gap = 0.0;            ///< along it, at the start
    double end_gap = 0.0;        ///< the same at the end, if nothing stops them
    Features features{};

    /// False if a gap below zero may only be how the two look along this normal, as at the rim of
    /// an oblique cut, and no overlap.
    bool is_sure = true;
    bool is_second_wall = false;  ///< the point is wedged in, and has another proximity already
};

struct SearchRange {
    double margin;  ///< surfaces that stay further apart than this have no proximity
    double depth;   ///< nor do those that start deeper in each other than this

    /// How much nearer than their sweeps say they may come.
    double lookahead = 0.0;
};

/// The first's points against the second's tetrahedra, and its edges against the second's
/// triangles. The two may be the same. Both must be refitted.
std::vector<Proximity> find_proximities(const SweptMesh& first, const SweptMesh& second,
                                        SearchRange range);

/// The same again, when points have strayed. Of a crowded mesh only those are tried, and the points
/// that they come near.
std::vector<Proximity> find_round_strays(const SweptMesh& first, const SweptMesh& second,
                                         SearchRange range);

/// The same for only those features that touched before.
std::vector<Proximity> find_again(const SweptMesh& first, const SweptMesh& second,
                                  SearchRange range, std::span<const Features> pushed);

/// A ball, and how far its centre goes.
struct SweptBall : Ball {
    Vec4 shift;
    double core;  ///< the radius with which it meets tetrahedra
};

/// The nearest points of the mesh, and a soft one's vertices that the ball may dent.
std::vector<Proximity> find_proximities(const SweptBall& first, const SweptMesh& second,
                                        SearchRange range, double slop);

}  // namespace choron
