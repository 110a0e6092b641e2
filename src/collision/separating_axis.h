#pragma once

#include <array>

#include "collision/mesh_search.h"

namespace choron {

/// The best hyperplane between two meshes' convex hulls. Where they barely cross it, all their
/// contacts lie near it and have about its normal, whatever their shapes.
struct SeparatingAxis {
    Float4 normal{};                                        ///< from the second to the first
    double gap = -std::numeric_limits<double>::infinity();  ///< along it, at the start
    double end_gap = gap;

    /// Two flat faces at an angle keep them apart, so they meet only along a ridge. Most neighbours
    /// in a diced body do, and contacts there would only catch on the seams.
    bool grazes = false;
    double time = 0.0;  ///< the share of the step at which it was found

    double least_gap() const { return std::min(gap, end_gap); }
};

/// It tries their flat faces first. For a pair that hits, it is the one at the time of impact. It
/// stops at any that leaves a gap of `clearance`.
SeparatingAxis find_separating_axis(const std::array<const SweptMesh*, 2>& meshes, double margin,
                                    double clearance);

/// The points in which the hulls would touch if they moved along that axis, as a proximity. In 4D
/// that is most often an edge and a ridge. There is none if either point is further than
/// `tolerance` from its surface, which is then dented or hollow.
std::optional<Proximity> find_witnesses(const std::array<const SweptMesh*, 2>& meshes,
                                        const SeparatingAxis& axis, double tolerance);

/// The same for a point of the first surface that was a witness in the last step, if the second is
/// still within `room` of it. So a manifold builds up from one point a step.
std::optional<Proximity> follow_witness(const std::array<const SweptMesh*, 2>& meshes,
                                        const Vec4& place, const Vec4& normal, double room);

}  // namespace choron
