#pragma once

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "collision/mesh_search.h"
#include "geometry/coarsening.h"

namespace choron {

/// Where a point lies in the frame of three spans and a unit normal, as it moves against them. In
/// 4D that serves both for a point and a tetrahedron, and for an edge and a triangle.
class Crossing {
public:
    Crossing(const std::array<Float4, 3>& spans, Float4 normal) {
        const FloatBivector first = wedge(spans[0], spans[1]);
        const FloatBivector second = wedge(spans[2], normal);
        const Float4 last = cross(spans[2], first);
        const float scale = 1.0F / dot(last, normal);
        gradients = {scale * -cross(spans[1], second), scale * cross(spans[0], second),
                     scale * -cross(normal, first), scale * last};
        inverse_ = Float4x4{gradients}.transposed();
    }

    Float4 coordinates(Float4 arm) const { return inverse_ * arm; }

    /// At the moment when the gap closes, or is least, if they start so and the arm changes so.
    Float4 at_touch(Float4 at_start, Float4 travel) const {
        const Float4 change = inverse_ * travel;
        const float moment = change[3] < 0.0F ? std::min(1.0F, at_start[3] / -change[3]) : 0.0F;
        return at_start + std::max(0.0F, moment) * change;
    }

    std::array<Float4, 4> gradients;  ///< of the coordinates

private:
    Float4x4 inverse_;
};

/// Of a tetrahedron's corners, given a point's coordinates along its spans.
inline Float4 tetrahedron_weights(Float4 c) {
    return Float4{1.0F - c[0] - c[1] - c[2], c[0], c[1], c[2]};
}

inline Float4 clamped_weights(Float4 weights) {
    weights = higher(weights, Float4{});
    return weights / sum_of(weights);
}

inline Proximity::Side side_of(const Tetrahedron& corners, Float4 weights) {
    const Vec4 exact = to_doubles(weights) / to_doubles(weights).sum();
    return {{{corners[0], exact[0]},
             {corners[1], exact[1]},
             {corners[2], exact[2]},
             {corners[3], exact[3]}}};
}

/// What the searches for points and for edges share. They work in the second mesh's frame.
class SearchPair {
protected:
    SearchPair(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
               std::vector<Proximity>& found)
        : a_(first),
          b_(second),
          range_(range),
          is_self_(&a_ == &b_),
          margin_(static_cast<float>(range.margin)),
          depth_(static_cast<float>(range.depth)),
          ahead_(range.ahead()),
          there_(a_.path_to(b_)),
          found_(found) {}

    Path path_of(int point) const { return a_.paths[point] + there_; }

    /// The sine by which the steepest edge from a point of the first side runs against the normal.
    float dip(int point, Float4 normal) const {
        if (point >= a_.mesh.rest.cols()) return 1.0F;
        constexpr auto kLimit = static_cast<float>(kSteepestDip * kSteepestDip);
        float steepest = 0.0F;
        for (const int neighbour : a_.mesh.neighbours[point]) {
            const Float4 edge = a_.paths[neighbour].start - a_.paths[point].start;
            const float drop = -dot(normal, edge);
            if (drop <= 0.01F * margin_) continue;
            steepest = std::max(steepest, drop * drop / dot(edge, edge));
            if (steepest > kLimit) return 1.0F;
        }
        return std::sqrt(steepest);
    }

    /// Whether a point is too close to a tetrahedron of its own piece, at rest, to run into it. In
    /// a solid it then lies behind it, as in a thin wall. What has been crushed must be free to
    /// pass through itself, to recover.
    bool is_self_neighbour(int point, int t) const {
        if (!is_self_) return false;
        const Tetrahedron& corners = b_.mesh.tetrahedra[t];
        const Points& rest = a_.mesh.rest;
        const Vec4 arm = rest.col(point) - centroid(rest, corners);
        const bool is_far = arm.norm() > 2.0 * a_.solid.cell_size;
        if (a_.solid.is_sheet()) return !is_far;
        if (is_far) return b_.is_crushed(t);
        if (std::ranges::count(corners, point) > 0) return true;
        const Vec4 normal = a_.mesh.rest_normals.col(t);
        const double roughness = 2.0 * thickness(rest, corners, normal) + 1e-6 * a_.mesh.scale;
        return normal.dot(arm) < -roughness || b_.is_crushed(t);
    }

    /// A sheet has two faces. This turns its normal to the one that a point is on, or should be.
    Float4 facing(Float4 normal, int point, Float4 arm) const {
        if (!b_.solid.is_sheet()) return normal;
        const float height = dot(normal, arm);
        const bool goes_by_place = a_.solid.is_sheet() || std::abs(height) > depth_;
        const float side = goes_by_place ? height : -dot(normal, a_.area_normals[point]);
        return side < 0.0F || (side == 0.0F && height < 0.0F) ? -normal : normal;
    }

    const SweptMesh& a_;
    const SweptMesh& b_;
    const SearchRange& range_;
    bool is_self_;
    float margin_;
    float depth_;
    float ahead_;  ///< the widest gap that can close
    Path there_;   ///< of the first side's frame
    std::vector<Proximity>& found_;
};

/// Tries each leaf of the first side that can come near the second. Threads share a large mesh,
/// each with a search of its own. `slabs` are round the second side, and are found once for them
/// all.
template <class Search, class Slabs>
void search_leaves(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                   const Slabs& slabs, std::vector<Proximity>& found) {
    constexpr int kLeavesAtOnce = 48;
    std::vector<int> leaves;
    first.for_each_leaf(second.bounds() + second.offset_to(first).grown(range.room()),
                        [&](int leaf) { leaves.push_back(leaf); });
    collect_over_ranges(std::ssize(leaves), kLeavesAtOnce, found,
                        [&](std::ptrdiff_t begin, std::ptrdiff_t end, std::vector<Proximity>& own) {
                            Search search(first, second, range, slabs, own);
                            for (std::ptrdiff_t i = begin; i < end; ++i) search.try_leaf(leaves[i]);
                        });
}

}  // namespace choron
