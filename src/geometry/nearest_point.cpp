#include "geometry/nearest_point.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "math/box.h"

namespace choron {
namespace {

/// Projects onto the simplex's span. If that falls outside, the nearest point is on one of the
/// facets that face it. Keeps the result in `best` if it is nearer.
template <std::size_t N>
void approach(const Points& x, const Simplex<N>& simplex, const Vec4& target, NearestPoint& best) {
    Eigen::Matrix<double, N, 1> weights = Eigen::Matrix<double, N, 1>::Ones();
    if constexpr (N > 1) {
        // One padded size serves every N. LDLT gives a flat direction the weight 0.
        Mat4 edges = Mat4::Zero();
        edges.leftCols<N - 1>() = edge_matrix(x, simplex);
        const Mat4 gram = edges.transpose() * edges;
        const Vec4 along =
            gram.ldlt().solve(Vec4(edges.transpose() * (target - x.col(simplex[0]))));
        weights << 1.0 - along.sum(), along.head<N - 1>();

        if (weights.minCoeff() < 0.0) {
            for (std::size_t corner = 0; corner < N; ++corner) {
                if (weights[corner] <= 0.0) approach(x, facet(simplex, corner), target, best);
            }
            return;
        }
    }
    const double distance = (x(Eigen::all, simplex) * weights - target).norm();
    if (distance >= best.distance) return;
    best.distance = distance;
    best.point.terms.clear();
    for (std::size_t i = 0; i < N; ++i) best.point.terms.push_back({simplex[i], weights[i]});
}

}  // namespace

template <std::size_t N>
NearestPoint nearest_point(const Points& x, const std::vector<Simplex<N>>& elements,
                           const Vec4& target) {
    const double nearest_vertex = (x.colwise() - target).colwise().norm().minCoeff();
    NearestPoint best;
    for (int e = 0; e < std::ssize(elements); ++e) {
        Box box;
        box.add(x(Eigen::all, elements[e]));
        if (box.distance(target) > std::min(best.distance, 1.001 * nearest_vertex)) continue;

        const double before = best.distance;
        approach(x, elements[e], target, best);
        if (best.distance < before) best.element = e;
    }
    return best;
}

double distance_to(const Points& x, const Tetrahedron& tetrahedron, const Vec4& target) {
    NearestPoint best;
    approach(x, tetrahedron, target, best);
    return best.distance;
}

template NearestPoint nearest_point(const Points&, const std::vector<Tetrahedron>&, const Vec4&);
template NearestPoint nearest_point(const Points&, const std::vector<Pentachoron>&, const Vec4&);

}  // namespace choron
