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

void sum_weighted(Eigen::Index first, Eigen::Index end, const Points& x,
                  const Eigen::VectorXd& weights, Vec4& result) {
    Point sum{};
    for (Eigen::Index i = first; i < end; ++i) sum += weights[i] * columns(x)[i];
    *columns(result) = sum;
}

void sum_squares(Eigen::Index first, Eigen::Index end, const Points& x, const Vec4& centre,
                 const Eigen::VectorXd& weights, Mat4& result) {
    FourSums sums;
    for (Eigen::Index i = first; i < end; ++i) {
        const Point arm = columns(x)[i] - *columns(centre);
        const Point weighted = weights[i] * arm;
        sums.add_product(weighted, arm);
    }
    sums.store(result);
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

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(sum_weighted);
HWY_EXPORT(sum_squares);
HWY_EXPORT(sum_products);
HWY_EXPORT(add_and_dot);

Vec4 weighted_sum(const Points& x, const Eigen::VectorXd& weights) {
    return sum_over_ranges(x.cols(), [&](Eigen::Index first, Eigen::Index end) {
        Vec4 sum;
        HWY_DYNAMIC_DISPATCH(sum_weighted)(first, end, x, weights, sum);
        return sum;
    });
}

Mat4 weighted_squares(const Points& x, const Vec4& centre, const Eigen::VectorXd& weights) {
    return sum_over_ranges(x.cols(), [&](Eigen::Index first, Eigen::Index end) {
        Mat4 sum;
        HWY_DYNAMIC_DISPATCH(sum_squares)(first, end, x, centre, weights, sum);
        return sum;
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

double inner_product(const Points& a, const Points& b) {
    return sum_over_ranges(a.cols(), [&](Eigen::Index first, Eigen::Index end) {
        return a.middleCols(first, end - first)
            .cwiseProduct(b.middleCols(first, end - first))
            .sum();
    });
}

}  // namespace choron
#endif
