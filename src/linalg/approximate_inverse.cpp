#include "linalg/approximate_inverse.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "linalg/point_sums.h"

namespace choron {
namespace {

/// G has an entry where |A_ij| / sqrt(A_ii A_jj) is more than this, and up to so many in a row.
constexpr double kLeastCoupling = 0.06;
constexpr int kMostEntries = 24;

constexpr int kLanczosSteps = 8;

/// Appends row i of G.
void add_factor_row(const SparseRows& A, const Eigen::VectorXd& roots, int i,
                    std::vector<SparseRows::Entry>& entries) {
    const auto first = std::ssize(entries);
    for (const auto [j, value] : A.row(i)) {
        const double coupling = std::abs(value) / (roots[i] * roots[j]);
        if (j < i && coupling > kLeastCoupling) entries.push_back({j, coupling});
    }
    if (std::ssize(entries) - first >= kMostEntries) {
        std::ranges::sort(entries.begin() + first, entries.end(), std::greater(),
                          &SparseRows::Entry::value);
        entries.resize(first + kMostEntries - 1);
        std::ranges::sort(entries.begin() + first, entries.end(), {}, &SparseRows::Entry::column);
    }
    entries.push_back({i, 0.0});

    const std::span row = std::span(entries).subspan(first);
    const auto size = std::ssize(row);
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kMostEntries, kMostEntries> block(
        size, size);
    for (Eigen::Index p = 0; p < size; ++p) {
        for (Eigen::Index q = 0; q <= p; ++q) block(p, q) = A.at(row[p].column, row[q].column);
    }
    // With A_JJ = L L^T, that row is the last of L^-1.
    Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMostEntries> g =
        Eigen::VectorXd::Unit(size, size - 1);
    block.llt().matrixU().solveInPlace(g);
    for (Eigen::Index p = 0; p < size; ++p) row[p].value = g[p];
}

/// The largest eigenvalue of G A G^T, from below, by Lanczos's method.
double top_of_spectrum(const SparseRows& A, const SparseRows& G) {
    const SparseRows transposed = G.transposed();
    std::minstd_rand random(1);
    Points q(4, A.rows());
    for (double& entry : q.reshaped()) entry = random() % 2 == 0 ? 1.0 : -1.0;
    q.normalize();
    Points last = Points::Zero(4, A.rows());
    Eigen::Matrix<double, kLanczosSteps, kLanczosSteps> T = decltype(T)::Zero();
    double beta = 0.0;
    for (int k = 0; k < kLanczosSteps; ++k) {
        Points next = combined(G * (A * (transposed * q)), -beta, last);
        T(k, k) = dot(next, q);
        beta = std::sqrt(add_then_dot(next, -T(k, k), q, next));
        if (k + 1 == kLanczosSteps || beta < 1e-9) break;
        T(k, k + 1) = T(k + 1, k) = beta;
        last = std::exchange(q, next / beta);
    }
    // T has the same top, very nearly.
    Eigen::Matrix<double, kLanczosSteps, 1> v = decltype(v)::Ones();
    for (int power = 0; power < 100; ++power) v = (T * v).normalized();
    return v.dot(T * v);
}

}  // namespace

SparseRows approximate_inverse_factor(const SparseRows& A) {
    Eigen::VectorXd roots(A.rows());
    for (int i = 0; i < A.rows(); ++i) roots[i] = std::sqrt(A.at(i, i));
    SparseRows G =
        SparseRows::by_ranges(A.rows(), A.rows(), [&](int first, int end, SparseRows& part) {
            for (int i = first; i < end; ++i) {
                add_factor_row(A, roots, i, part.entries);
                part.end_row();
            }
        });

    G *= 1.0 / std::sqrt(top_of_spectrum(A, G));
    return G;
}

}  // namespace choron
