#pragma once

#include <array>

#include "base/parallel.h"
#include "math/types.h"

// Passes over all of a piece's vertices, which every iteration makes several times. Eigen would
// make them with the instructions that all processors have; these take a whole point at once
// where this one can, and share a large piece among threads.

namespace choron {

/// Point masses' total, their centre, and the sum of m r r^T over their arms r from that.
struct MassMoments {
    double mass;
    Vec4 centre;
    Mat4 second;
};
MassMoments mass_moments(const Points& x, const Eigen::VectorXd& masses);

/// The sums of vectors[i], and of vectors[i] r^T.
void sum_with_arms(const Points& vectors, const Points& x, const Vec4& centre, Vec4& sum,
                   Mat4& products);

/// q[i] += weights[i] (shift + spin x[i]).
void add_weighted_motion(Points& q, const Vec4& shift, const Mat4& spin, const Points& x,
                         const Eigen::VectorXd& weights);

/// to[i] = kept to[i] + turn from[i] + shift. The two may be the same.
void transform_points(Points& to, double kept, const Mat4& turn, const Points& from,
                      const Vec4& shift);

/// q += factor p. Returns the inner product of the new q with `next`, which saves a pass.
double add_then_dot(Points& q, double factor, const Points& p, const Points& next);

/// A move s changes the elastic gradient from `before` to `after`, and so the objective's by
/// y = inverse_h2 M s + after - before. Sets y, and returns s . forces, s . y and s . (before +
/// after).
std::array<double, 3> sums_along(const Points& s, const Points& forces, double inverse_h2,
                                 const Eigen::VectorXd& masses, const Points& before,
                                 const Points& after, Points& y);

/// The inner product of two sets of vectors, such as the work of forces over displacements.
double dot(const Points& a, const Points& b);

/// a + share b + shift.
Points combined(const Points& a, double share, const Points& b, const Vec4& shift = Vec4::Zero());

/// scale (a - b).
Points difference(const Points& a, const Points& b, double scale = 1.0);

Points copy_of(const Points& points);

/// The points `point(0)` to `point(count - 1)`.
template <class PointAt>
Points points_from(Eigen::Index count, const PointAt& point) {
    Points points(4, count);
    for_each_point(count, [&](Eigen::Index i) { points.col(i) = point(i); });
    return points;
}

}  // namespace choron
