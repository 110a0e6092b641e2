#include "editing/eigenmodes.h"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include "base/notices.h"
#include "linalg/cholesky.h"

namespace choron {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// As a part of the mean eigenvalue. It only has to make K invertible.
constexpr double kShift = 1e-9;

/// sqrt(M) (K + shift M)^-1 sqrt(M), in the space that the vectors found so far leave. Its largest
/// eigenvalues belong to the lowest modes that are still missing.
class DeflatedInverse {
public:
    using Scalar = double;

    DeflatedInverse(const SymmetricMatrix& shifted, VectorXd roots, MatrixXd found, int wanted)
        : factor_(shifted), roots_(std::move(roots)), found_(std::move(found)), wanted_(wanted) {}

    Eigen::Index rows() const { return roots_.size(); }
    Eigen::Index cols() const { return roots_.size(); }

    VectorXd deflated(const VectorXd& v) const { return v - found_ * (found_.transpose() * v); }

    void perform_op(const double* in, double* out) const {
        const double solves = ++solves_;
        Listener::tell_stage("finding modes", solves / (solves + 2.0 * wanted_ + 40.0));
        const VectorXd load = roots_.cwiseProduct(deflated(VectorXd::Map(in, rows())));
        VectorXd::Map(out, rows()) = deflated(roots_.cwiseProduct(factor_.solved(load)));
    }

    /// Returns it as it is kept: of unit length, and at right angles to the others.
    VectorXd add(const VectorXd& v) {
        found_.conservativeResize(Eigen::NoChange, found_.cols() + 1);
        found_.rightCols<1>().setZero();
        return found_.rightCols<1>() = deflated(v).normalized();
    }

private:
    mutable Cholesky factor_;
    VectorXd roots_;
    MatrixXd found_;
    int wanted_;
    mutable int solves_ = 0;
};

// Lanczos sees one vector of a repeated eigenvalue at a time, and symmetric bodies have many of
// those. So it runs again, from another start, until it finds nothing that belongs among the
// lowest.
MatrixXd by_lanczos(DeflatedInverse& inverse, int count) {
    std::multimap<double, VectorXd, std::greater<>> best;
    std::mt19937 random;
    std::uniform_real_distribution<double> uniform(-1.0, 1.0);
    for (int batch = count, news = 1; news > 0; batch = std::min(count, 2 + news)) {
        Spectra::SymEigsSolver<DeflatedInverse> solver(inverse, batch, 2 * batch + 16);
        const VectorXd start =
            VectorXd::NullaryExpr(inverse.rows(), [&] { return uniform(random); });
        solver.init(inverse.deflated(start).data());
        solver.compute(Spectra::SortRule::LargestAlge, 300, 1e-10);
        if (solver.info() != Spectra::CompInfo::Successful)
            throw Error("its modes do not converge");

        const VectorXd values = solver.eigenvalues();
        const MatrixXd vectors = solver.eigenvectors();
        news = 0;
        for (int i = 0; i < batch; ++i) {
            const bool is_full = std::ssize(best) == count;
            if (is_full && values[i] <= (1.0 + 1e-8) * best.rbegin()->first) break;
            if (is_full) best.erase(std::prev(best.end()));
            best.emplace(values[i], inverse.add(vectors.col(i)));
            ++news;
        }
    }
    MatrixXd result(inverse.rows(), count);
    for (int i = 0; const auto& [value, vector] : best) result.col(i++) = vector;
    return result;
}

/// For a problem so small that Lanczos would span most of it.
MatrixXd by_dense_matrix(const SymmetricMatrix& K, const VectorXd& roots, const MatrixXd& known,
                         int count) {
    MatrixXd A = MatrixXd::Zero(K.size(), K.size());
    K.for_each_entry([&](int row, int column, double value) {
        A(row, column) = value / (roots[row] * roots[column]);
    });
    const double beyond_all = 2.0 * A.trace();
    A += beyond_all * known * known.transpose();
    return Eigen::SelfAdjointEigenSolver<MatrixXd>(A).eigenvectors().leftCols(count);
}

}  // namespace

MatrixXd lowest_modes(SymmetricMatrix K, const VectorXd& masses, const MatrixXd& known, int count) {
    if (count == 0) return MatrixXd::Zero(K.size(), 0);
    const VectorXd roots = masses.cwiseSqrt();
    const MatrixXd known_here = roots.asDiagonal() * known;
    if (K.size() < 4 * count + 100)
        return roots.cwiseInverse().asDiagonal() * by_dense_matrix(K, roots, known_here, count);

    double trace = 0.0;
    for (int i = 0; i < K.size(); ++i) trace += K.diagonal(i);
    const double shift = kShift * trace / masses.sum();
    for (int i = 0; i < K.size(); ++i) K.values[K.column_starts[i]] += shift * masses[i];
    Listener::tell_stage("factoring");
    DeflatedInverse inverse(K, roots, known_here, count);
    return roots.cwiseInverse().asDiagonal() * by_lanczos(inverse, count);
}

double quadratic_form(const SymmetricMatrix& K, const VectorXd& u) {
    double sum = 0.0;
    K.for_each_entry([&](int row, int column, double value) {
        sum += (row == column ? 1.0 : 2.0) * value * u[row] * u[column];
    });
    return sum;
}

}  // namespace choron
