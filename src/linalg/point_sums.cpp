#include "linalg/point_sums.h"

#include "base/parallel.h"
#include "linalg/float_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/point_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace choron::HWY_NAMESPACE {

using Point = detail::Doubles;

template <class Matrix>
const Point* columns(const Matrix& matrix) {
    return reinterpret_cast<const Point*>(matrix.data());
}

template <class Matrix>
Point* columns(Matrix& matrix) {
    return reinterpret_cast<Point*>(matrix.data());
}

/// Four sums side by side. Each addition waits for the last, so one alone would be slow.
struct FourSums {
    Point a{}, b{}, c{}, d{};

    HWY_INLINE void add_product(const Point& left, const Point& right) {
        a += left * right[0];
        b += left * right[1];
        c += left * right[2];
        d += left * right[3];
    }

    HWY_INLINE void store(Mat4& matrix) const {
        Point* const out = columns(matrix);
        out[0] = a;
        out[1] = b;
        out[2] = c;
        out[3] = d;
    }
};

void sum_masses(Eigen::Index first, Eigen::Index end, const Points& x, const Vec4& origin,
                const Eigen::VectorXd& weights, MassMoments& result) {
    double mass = 0.0;
    Point sum{};
    FourSums sums;
    for (Eigen::Index i = first; i < end; ++i) {
        const Point arm = columns(x)[i] - *columns(origin);
        const Point weighted = weights[i] * arm;
        mass += weights[i];
        sum += weighted;
        sums.add_product(weighted, arm);
    }
    result.mass = mass;
    *columns(result.centre) = sum;
    sums.store(result.second);
}

/// shift + matrix x, with its terms in registers.
struct AffineMap {
    AffineMap(const Mat4& matrix, const Vec4& its_shift)
        : a(columns(matrix)[0]),
          b(columns(matrix)[1]),
          c(columns(matrix)[2]),
          d(columns(matrix)[3]),
          shift(*columns(its_shift)) {}

    HWY_INLINE void apply(const double* x, Point& result) const {
        result = (shift + a * x[0] + b * x[1]) + (c * x[2] + d * x[3]);
    }

    Point a, b, c, d, shift;
};

void add_motion(Eigen::Index first, Eigen::Index end, Points& q, const Vec4& shift,
                const Mat4& spin, const Points& x, const Eigen::VectorXd& weights) {
    const AffineMap map(spin, shift);
    Point* const own = columns(q);
    const double* const places = x.data();
    const double* const factors = weights.data();
    for (Eigen::Index i = first; i < end; ++i) {
        Point motion;
        map.apply(places + 4 * i, motion);
        own[i] += factors[i] * motion;
    }
}

void transform(Eigen::Index first, Eigen::Index end, Points& to, double kept, const Mat4& turn,
               const Points& from, const Vec4& shift) {
    const AffineMap map(turn, shift);
    Point* const own = columns(to);
    const double* const places = from.data();
    for (Eigen::Index i = first; i < end; ++i) {
        Point image;
        map.apply(places + 4 * i, image);
        own[i] = kept * own[i] + image;
    }
}

void sum_products(Eigen::Index first, Eigen::Index end, const Points& vectors, const Points& x,
                  const Vec4& centre, Vec4& total, Mat4& products) {
    Point sum{};
    FourSums sums;
    for (Eigen::Index i = first; i < end; ++i) {
        const Point vector = columns(vectors)[i];
        const Point arm = columns(x)[i] - *columns(centre);
        sum += vector;
        sums.add_product(vector, arm);
    }
    *columns(total) = sum;
    sums.store(products);
}

void combine(Eigen::Index first, Eigen::Index end, const Points& a, double share, const Points& b,
             double scale, const Vec4& shift, Points& result) {
    const Point* const left = columns(a);
    const Point* const right = columns(b);
    const Point offset = *columns(shift);
    Point* const out = columns(result);
    for (Eigen::Index i = first; i < end; ++i)
        out[i] = scale * (left[i] + share * right[i]) + offset;
}

double add_and_dot(Eigen::Index first, Eigen::Index end, Points& q, double factor, const Points& p,
                   const Points& next) {
    Point* const own = columns(q);
    const Point* const added = columns(p);
    const Point* const other = columns(next);
    Point sum{};
    for (Eigen::Index i = first; i < end; ++i) {
        const Point now = own[i] + factor * added[i];
        own[i] = now;
        sum += now * other[i];
    }
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

void sum_along(Eigen::Index first, Eigen::Index end, const Points& s, const Points& forces,
               double inverse_h2, const Eigen::VectorXd& masses, const Points& before,
               const Points& after, Points& y, Mat4& result) {
    const Point* const moves = columns(s);
    const Point* const pulls = columns(forces);
    const Point* const old = columns(before);
    const Point* const now = columns(after);
    const double* const weights = masses.data();
    Point* const changes = columns(y);
    FourSums sums;
    for (Eigen::Index i = first; i < end; ++i) {
        const Point change = inverse_h2 * weights[i] * moves[i] + (now[i] - old[i]);
        sums.a += moves[i] * pulls[i];
        sums.b += moves[i] * change;
        sums.c += moves[i] * (now[i] + old[i]);
        changes[i] = change;
    }
    sums.store(result);
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_masses);
HWY_EXPORT(add_motion);
HWY_EXPORT(transform);
HWY_EXPORT(sum_products);
HWY_EXPORT(add_and_dot);
HWY_EXPORT(sum_along);
HWY_EXPORT(combine);

namespace {

Points combination(const Points& a, double share, const Points& b, double scale,
                   const Vec4& shift) {
    Points result(4, a.cols());
    for_each_range(a.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        HWY_DYNAMIC_DISPATCH(combine)(first, end, a, share, b, scale, shift, result);
    });
    return result;
}

}  // namespace

Points combined(const Points& a, double share, const Points& b, const Vec4& shift) {
    return combination(a, share, b, 1.0, shift);
}

Points difference(const Points& a, const Points& b, double scale) {
    return combination(a, -1.0, b, scale, Vec4::Zero());
}

Points copy_of(const Points& points) {
    Points copy(4, points.cols());
    for_each_range(copy.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        std::copy(points.data() + 4 * first, points.data() + 4 * end, copy.data() + 4 * first);
    });
    return copy;
}

// The sums are taken about one of the points, and then moved to the centre.
MassMoments mass_moments(const Points& x, const Eigen::VectorXd& masses) {
    struct Sums : MassMoments {
        void operator+=(const Sums& other) {
            mass += other.mass;
            centre += other.centre;
            second += other.second;
        }
    };
    const Vec4 origin = x.col(x.cols() / 2);
    const Sums all = sum_over_ranges(x.cols(), [&](Eigen::Index first, Eigen::Index end) {
        Sums own;
        HWY_DYNAMIC_DISPATCH(sum_masses)(first, end, x, origin, masses, own);
        return own;
    });
    const Vec4 arm = all.centre / all.mass;
    return {all.mass, origin + arm, all.second - all.centre * arm.transpose()};
}

void add_weighted_motion(Points& q, const Vec4& shift, const Mat4& spin, const Points& x,
                         const Eigen::VectorXd& weights) {
    for_each_range(q.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        HWY_DYNAMIC_DISPATCH(add_motion)(first, end, q, shift, spin, x, weights);
    });
}

void transform_points(Points& to, double kept, const Mat4& turn, const Points& from,
                      const Vec4& shift) {
    for_each_range(to.cols(), kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        HWY_DYNAMIC_DISPATCH(transform)(first, end, to, kept, turn, from, shift);
    });
}

void sum_with_arms(const Points& vectors, const Points& x, const Vec4& centre, Vec4& sum,
                   Mat4& products) {
    const Eigen::Matrix<double, 4, 5> both = sum_over_ranges(x.cols(), [&](Eigen::Index first,
                                                                           Eigen::Index end) {
        Vec4 own_sum;
        Mat4 own_products;
        HWY_DYNAMIC_DISPATCH(sum_products)(first, end, vectors, x, centre, own_sum, own_products);
        return (Eigen::Matrix<double, 4, 5>() << own_sum, own_products).finished();
    });
    sum = both.col(0);
    products = both.rightCols<4>();
}

double add_then_dot(Points& q, double factor, const Points& p, const Points& next) {
    return sum_over_ranges(q.cols(), [&](Eigen::Index first, Eigen::Index end) {
        return HWY_DYNAMIC_DISPATCH(add_and_dot)(first, end, q, factor, p, next);
    });
}

std::array<double, 3> sums_along(const Points& s, const Points& forces, double inverse_h2,
                                 const Eigen::VectorXd& masses, const Points& before,
                                 const Points& after, Points& y) {
    y.resize(4, s.cols());
    const Mat4 sums = sum_over_ranges(s.cols(), [&](Eigen::Index first, Eigen::Index end) {
        Mat4 own;
        HWY_DYNAMIC_DISPATCH(sum_along)(first, end, s, forces, inverse_h2, masses, before, after, y,
                                        own);
        return own;
    });
    return {sums.col(0).sum(), sums.col(1).sum(), sums.col(2).sum()};
}

double dot(const Points& a, const Points& b) {
    return sum_over_ranges(a.cols(), [&](Eigen::Index first, Eigen::Index end) {
        return a.middleCols(first, end - first)
            .cwiseProduct(b.middleCols(first, end - first))
            .sum();
    });
}

}  // namespace choron
#endif
