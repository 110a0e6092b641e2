#include "math/decompositions.h"

#include <Eigen/Eigenvalues>
#include <Eigen/SVD>
#include <limits>

namespace choron {

SignedSvd signed_svd(const Mat4& F) {
    const Eigen::JacobiSVD<Mat4> svd(F, Eigen::ComputeFullU | Eigen::ComputeFullV);
    if (svd.info() != Eigen::Success) {
        const Mat4 unknown = Mat4::Constant(std::numeric_limits<double>::quiet_NaN());
        return {unknown, unknown.col(0), unknown};
    }
    SignedSvd result{svd.matrixU(), svd.singularValues(), svd.matrixV()};
    if (result.U.determinant() * result.V.determinant() < 0.0) {
        result.U.col(3) *= -1.0;
        result.s[3] *= -1.0;
    }
    return result;
}

Mat4 nearest_rotation(const Mat4& F) {
    const SignedSvd svd = signed_svd(F);
    return svd.U * svd.V.transpose();
}

Eigensystem symmetric_eigensystem(const Mat4& S) {
    const Eigen::SelfAdjointEigenSolver<Mat4> solver(S);
    return {solver.eigenvalues(), solver.eigenvectors()};
}

Mat4 positive_part(const Mat4& S) {
    const auto [values, vectors] = symmetric_eigensystem(S);
    return vectors * values.cwiseMax(0.0).asDiagonal() * vectors.transpose();
}

}  // namespace choron
