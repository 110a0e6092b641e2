#include "linalg/point_sums.h"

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

void sum_weighted(const Points& x, const Eigen::VectorXd& weights, Vec4& result) {
    Point sum{};
    for (Eigen::Index i = 0; i < x.cols(); ++i) sum += weights[i] * columns(x)[i];
    *columns(result) = sum;
}

void sum_squares(const Points& x, const Vec4& centre, const Eigen::VectorXd& weights,
                 Mat4& result) {
    FourSums sums;
    for (Eigen::Index i = 0; i < x.cols(); ++i) {
        const Point arm = columns(x)[i] - *columns(centre);
        const Point weighted = weights[i] * arm;
        sums.add_product(weighted, arm);
    }
    sums.store(result);
}

void sum_products(const Points& vectors, const Points& x, const Vec4& centre, Vec4& total,
                  Mat4& products) {
    Point sum{};
    FourSums sums;
    for (Eigen::Index i = 0; i < x.cols(); ++i) {
        const Point vector = columns(vectors)[i];
        const Point arm = columns(x)[i] - *columns(centre);
        sum += vector;
        sums.add_product(vector, arm);
    }
    *columns(total) = sum;
    sums.store(products);
}

double add_and_dot(Points& q, double factor, const Points& p, const Points& next) {
    Point* const own = columns(q);
    const Point* const added = columns(p);
    const Point* const other = columns(next);
    Point sum{};
    for (Eigen::Index i = 0, count = q.cols(); i < count; ++i) {
        const Point now = own[i] + factor * added[i];
        own[i] = now;
        sum += now * other[i];
    }
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_weighted);
HWY_EXPORT(sum_squares);
HWY_EXPORT(sum_products);
HWY_EXPORT(add_and_dot);

Vec4 weighted_sum(const Points& x, const Eigen::VectorXd& weights) {
    Vec4 sum;
    HWY_DYNAMIC_DISPATCH(sum_weighted)(x, weights, sum);
    return sum;
}

Mat4 weighted_squares(const Points& x, const Vec4& centre, const Eigen::VectorXd& weights) {
    Mat4 sum;
    HWY_DYNAMIC_DISPATCH(sum_squares)(x, centre, weights, sum);
    return sum;
}

void sum_with_arms(const Points& vectors, const Points& x, const Vec4& centre, Vec4& sum,
                   Mat4& products) {
    HWY_DYNAMIC_DISPATCH(sum_products)(vectors, x, centre, sum, products);
}

double add_then_dot(Points& q, double factor, const Points& p, const Points& next) {
    return HWY_DYNAMIC_DISPATCH(add_and_dot)(q, factor, p, next);
}

}  // namespace choron
#endif
