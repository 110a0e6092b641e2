#pragma once

#include "base/parallel.h"
#include "math/types.h"

// Passes over all of a piece's vertices, which every iteration makes several times. Eigen would
// make them with the instructions that all processors have; these take a whole point at once
// where this one can, and share a large piece among threads.

namespace choron {

/// The sum of weights[i] x[i].
Vec4 weighted_sum(const Points& x, const Eigen::VectorXd& weights);

/// The sum of weights[i] r r^T, with the arms r = x[i] - centre.
Mat4 weighted_squares(const Points& x, const Vec4& centre, const Eigen::VectorXd& weights);

/// The sums of vectors[i], and of vectors[i] r^T.
void sum_with_arms(const Points& vectors, const Points& x, const Vec4& centre, Vec4& sum,
                   Mat4& products);

/// q += factor p. Returns the inner product of the new q with `next`, which saves a pass.
double add_then_dot(Points& q, double factor, const Points& p, const Points& next);

double inner_product(const Points& a, const Points& b);

/// The points `point(0)` to `point(count - 1)`.
template <class PointAt>
Points points_from(Eigen::Index count, const PointAt& point) {
    Points points(4, count);
    for_each_range(count, kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        for (Eigen::Index i = first; i < end; ++i) points.col(i) = point(i);
    });
    return points;
}

}  // namespace choron
