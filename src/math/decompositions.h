#pragma once

#include "math/types.h"

// Eigen's decompositions are slow to compile, so they are instantiated behind this header only.

namespace choron {

/// F = U diag(s) V^T with det(U) = det(V), s0 >= s1 >= s2 >= |s3|, and s3 < 0 if F inverts.
///
/// Negating a reflection gives a rotation in 3D, but in 4D det(-Q) = det(Q). So one axis is
/// flipped instead: the shortest, which costs least.
struct SignedSvd {
    Mat4 U;
    Vec4 s;
    Mat4 V;
};

SignedSvd signed_svd(const Mat4& F);

/// The proper rotation closest to F in the Frobenius norm: U V^T of its signed SVD.
Mat4 nearest_rotation(const Mat4& F);

/// A symmetric matrix's eigenvectors as columns, in ascending order of their eigenvalues.
struct Eigensystem {
    Vec4 values;
    Mat4 vectors;
};

Eigensystem symmetric_eigensystem(const Mat4& S);

/// The symmetric matrix S with its negative eigenvalues set to zero.
Mat4 positive_part(const Mat4& S);

}  // namespace choron
