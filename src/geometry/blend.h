#pragma once

#include <vector>

#include "math/types.h"

namespace choron {

/// A point that a mesh carries: a weighted mean of some of its vertices, such as a barycentric
/// point of one element. The weights sum to 1.
struct Blend {
    struct Term {
        int vertex;
        double weight;
    };
    std::vector<Term> terms;

    static Blend of_vertex(int vertex) { return {{{vertex, 1.0}}}; }

    /// Where the point is when the vertices are at x.
    Vec4 at(const Points& x) const {
        Vec4 sum = Vec4::Zero();
        for (const auto [vertex, weight] : terms) sum += weight * x.col(vertex);
        return sum;
    }

    /// Shares a force on the point among the vertices.
    void spread(const Vec4& force, Points& forces) const {
        for (const auto [vertex, weight] : terms) forces.col(vertex) += weight * force;
    }
};

inline Points positions_of(const std::vector<Blend>& points, const Points& x) {
    Points result(4, std::ssize(points));
    for (Eigen::Index i = 0; i < result.cols(); ++i) result.col(i) = points[i].at(x);
    return result;
}

}  // namespace choron
