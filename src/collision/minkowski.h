#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/types.h"

// Two convex shapes A and B overlap if their Minkowski difference D = B - A holds the origin. All
// here needs only D's support function, `support(n)`, which returns a `SupportPair`.

namespace choron {

/// The point of A that is lowest along a direction, and the point of B that is highest.
struct SupportPair {
    Vec4 first;
    Vec4 second;
};

/// A unit axis from B to A, and the gap between their shadows on it. No axis shows a wider gap than
/// their distance, or a shallower overlap than their depth.
struct Separation {
    Vec4 normal = Vec4::UnitY();
    double distance = -std::numeric_limits<double>::infinity();
};

/// Where a ray leaves D.
struct RayExit {
    Separation best;     ///< of all the axes that were tried on the way
    SupportPair points;  ///< whose difference is the place
    bool is_hit = false;

    /// Those are a weighted mean of what these calls of the support function gave, counted from 0.
    std::array<int, 4> calls{};
    Vec4 weights;
};

/// Casts a ray from inside D, or from behind it, by the simplex method. The ray's direction is
/// written as a sum of the arms from `from` to four points of D,
///
///     minimise sum mu    such that    sum mu_i (w_i - from) = direction,  mu >= 0,
///
/// and the dual variable is the normal of the facet through them. So it is as exact for shapes that
/// touch or overlap as for those apart, which GJK is not. It starts from four made-up points within
/// `seed` of `from`, and ends early at an axis that `suffices`.
template <class Support, class Suffices>
RayExit cast_ray(const Support& support, const Vec4& from, const Vec4& direction, double seed,
                 const Suffices& suffices) {
    constexpr int kMostPivots = 40;
    constexpr double kRounding = 1e-9;

    Mat4 duals = Mat4::Zero();  // the inverse of the arms, transposed
    for (int i = 0; i < 4; ++i) duals(i, i) = (direction[i] < 0.0 ? -1.0 : 1.0) / seed;
    Vec4 mu = duals.transpose() * direction;
    Vec4 is_made_up = Vec4::Ones();
    Mat4 firsts = Mat4::Zero();
    Mat4 seconds = Mat4::Zero();

    RayExit exit;
    for (int pivot = 0; pivot < kMostPivots; ++pivot) {
        const Vec4 normal = duals.rowwise().sum();
        const SupportPair pair = support(normal);
        const Vec4 point = pair.second - pair.first;
        const double shortening = 1.0 / normal.norm();
        if (const double gap = -shortening * normal.dot(point); gap > exit.best.distance) {
            exit.best = {shortening * normal, gap};
            if (suffices(exit.best)) return exit;
        }
        const Vec4 parts = duals.transpose() * (point - from);
        if (!(parts.sum() > 1.0 + kRounding)) break;

        const double least_part = kRounding * parts.maxCoeff();
        const Vec4 ratios =
            (parts.array() > least_part)
                .select(mu.cwiseQuotient(parts), std::numeric_limits<double>::max());
        int leaving = 0;
        const double ratio = ratios.minCoeff(&leaving);
        const Vec4 dual = duals.col(leaving) / parts[leaving];
        duals.noalias() -= dual * parts.transpose();
        duals.col(leaving) = dual;
        mu = (mu - ratio * parts).cwiseMax(0.0);
        mu[leaving] = ratio;
        is_made_up[leaving] = 0.0;
        exit.calls[leaving] = pivot;
        firsts.col(leaving) = pair.first;
        seconds.col(leaving) = pair.second;
    }
    mu /= mu.sum();
    exit.points = {firsts * mu, seconds * mu};
    exit.weights = mu;
    exit.is_hit = mu.dot(is_made_up) < kRounding;
    return exit;
}

/// A good separating axis of two shapes. `inside` is a point within D, and `size` exceeds its
/// radius. The first ray goes through the origin, and so finds the very axis if they touch. If they
/// are more than `slop` from that, further rays follow the axis for as long as that improves it.
template <class Support, class Suffices>
Separation find_separation(const Support& support, const Vec4& inside, double size, double slop,
                           const Suffices& suffices) {
    const Vec4 way = inside.norm() > slop ? Vec4(-inside.normalized()) : Vec4::UnitY();
    const SupportPair ends = support(way);
    Separation best{way, way.dot(ends.first - ends.second)};
    if (suffices(best)) return best;

    const Separation found = cast_ray(support, inside, way, 1e-5 * size, suffices).best;
    if (found.distance > best.distance) best = found;
    for (int i = 0; i < 3 && std::abs(best.distance) > slop && !suffices(best); ++i) {
        const Vec4 behind = -(2.0 * size + std::abs(best.distance)) * best.normal;
        const Separation next = cast_ray(support, behind, best.normal, 0.1 * size, suffices).best;
        if (next.distance < best.distance + slop) break;
        best = next;
    }
    return best;
}

}  // namespace choron
