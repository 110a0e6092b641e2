#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bodies/solver_cache.h"
#include "collision/swept_mesh.h"

namespace choron {

/// A place where two surfaces touch during a step, or come near it.
struct Proximity {
    /// A weighted mean of a mesh's points. Unused terms have no weight, and a ball has none at all.
    using Side = std::array<VertexWeight, 4>;

    /// Sets the gaps, once the sides and the normal are known.
    void measure(const SweptMesh& first, const SweptMesh& second) {
        const EmbeddedView own{sides[0]};
        const EmbeddedView other{sides[1]};
        gap = normal.dot(own.at(first.start) - other.at(second.start));
        end_gap = gap + normal.dot(own.at(first.shift) - other.at(second.shift));
    }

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

    /// From the second to the first, if a flat face of one keeps them apart but for the margin.
    /// They can then touch only across that.
    std::optional<Float4> axis;

    /// They have been searched in this step, so only what has been redirected since is tried.
    bool is_repeat = false;

    /// A point that is less deep than this in the second is clearly in it, whatever `depth` says.
    double point_depth = 0.0;

    bool only_hollows = false;  ///< of a piece against itself

    /// The widest gap that can close, and the furthest that a search looks on either side.
    float ahead() const { return static_cast<float>(margin + lookahead); }
    float room() const { return std::max(ahead(), static_cast<float>(depth)); }
};

// In these the two meshes may be the same, and both must be refitted. Each adds to `found`.

/// The first's points against the second's tetrahedra.
void search_points(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                   std::vector<Proximity>& found);

/// The first's edges against the second's ridges.
void search_edges(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                  std::vector<Proximity>& found);

/// The same for only the features of cached contacts.
void search_points(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                   std::span<const Features> cached, std::vector<Proximity>& found);
void search_edges(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                  std::span<const Features> cached, std::vector<Proximity>& found);

/// A ball, and how far its centre goes.
struct SweptBall : Ball {
    Vec4 shift;
    double core;  ///< the radius with which it meets tetrahedra
};

/// The nearest points of the mesh, and a soft one's vertices that the ball may dent.
std::vector<Proximity> find_proximities(const SweptBall& first, const SweptMesh& second,
                                        const SearchRange& range, double slop);

}  // namespace choron
