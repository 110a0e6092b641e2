#include "geometry/nearest_point.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace choron {
namespace {

template <std::size_t N>
using Weights = Eigen::Matrix<double, N, 1>;

/// Projects onto the simplex's span. If that falls outside, the nearest point is on one of the
/// facets that face it.
template <std::size_t N>
Weights<N> closest_weights(const Eigen::Matrix<double, 4, N>& corners, const Vec4& target) {
    Weights<N> weights = Weights<N>::Ones();
    if constexpr (N > 1) {
        // Regularising the diagonal gives a flat direction the weight 0.
        const Eigen::Matrix<double, 4, N - 1> edges =
            corners.template rightCols<N - 1>().colwise() - corners.col(0);
        Eigen::Matrix<double, N - 1, N - 1> gram = edges.transpose() * edges;
        const double scale = std::max(gram.trace(), std::numeric_limits<double>::min());
        gram /= scale;
        gram.diagonal().array() += 1e-15;
        Weights<N - 1> along = edges.transpose() * (target - corners.col(0)) / scale;
        if constexpr (N == 5) {
            along = gram.ldlt().solve(along).eval();
        } else {
            along = (gram.inverse() * along).eval();
        }
        weights << 1.0 - along.sum(), along;

        const Weights<N> projected = weights;
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t corner = 0; corner < N; ++corner) {
            if (projected[corner] >= 0.0) continue;
            Simplex<N - 1> others{};
            for (std::size_t i = 0; i + 1 < N; ++i)
                others[i] = static_cast<int>(i < corner ? i : i + 1);
            Weights<N> own = Weights<N>::Zero();
            own(others) = closest_weights<N - 1>(corners(Eigen::all, others), target);
            const double distance = (corners * own - target).squaredNorm();
            if (distance >= least) continue;
            least = distance;
            weights = own;
        }
    }
    return weights;
}

}  // namespace

template <std::size_t N>
NearestPoint nearest_point(const Points& x, const std::vector<Simplex<N>>& elements,
                           const Vec4& target) {
    // Elements further off than the nearest corner need no look. Other vertices do not count.
    double least_square = std::numeric_limits<double>::infinity();
    for (const Simplex<N>& element : elements) {
        for (const int vertex : element)
            least_square = std::min(least_square, (x.col(vertex) - target).squaredNorm());
    }
    const double bound = 1.001 * std::sqrt(least_square);

    NearestPoint best;
    for (int e = 0; e < std::ssize(elements); ++e) {
        if (bounding_box(x, elements[e]).distance(target) > std::min(best.distance, bound))
            continue;

        const Eigen::Matrix<double, 4, N> corners = x(Eigen::all, elements[e]);
        const Weights<N> weights = closest_weights<N>(corners, target);
        const double distance = (corners * weights - target).norm();
        if (distance >= best.distance) continue;
        best = {.element = e, .distance = distance};
        for (std::size_t i = 0; i < N; ++i) {
            if (weights[i] != 0.0) best.point.terms.push_back({elements[e][i], weights[i]});
        }
    }
    return best;
}

Vec4 nearest_weights(const Mat4& corners, const Vec4& target) {
    return closest_weights<4>(corners, target);
}

double distance_to(const Points& x, const Tetrahedron& tetrahedron, const Vec4& target) {
    const Mat4 corners = x(Eigen::all, tetrahedron);
    return (corners * nearest_weights(corners, target) - target).norm();
}

template NearestPoint nearest_point(const Points&, const std::vector<Tetrahedron>&, const Vec4&);
template NearestPoint nearest_point(const Points&, const std::vector<Pentachoron>&, const Vec4&);

}  // namespace choron
