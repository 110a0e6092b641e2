#pragma once

#include "materials/energy.h"
#include "math/decompositions.h"

namespace choron {

/// An eigenvalue of an energy's second derivative by F, with its eigenmatrix, of unit norm.
struct Eigenpair {
    double value;
    Mat4 mode;
};

/// The eigenvalues of the twist and the flip in the plane of stretches i and j:
///
///     (P_i + P_j) / (s_i + s_j)    and    (P_i - P_j) / (s_i - s_j),
///
/// where P has the principal stresses. Where one is 0 / 0, it is its limit.
struct PlaneStiffness {
    PlaneStiffness(const Vec4& s, const PrincipalTangent& psi, int i, int j);

    double twist;
    double flip;
};

/// The Hessian of any isotropic energy at F = U diag(s) V^T. Shi, Wu and Kim (2025) give it for
/// energies of three invariants, which this includes. In order:
///
/// - six twists, U (e_i e_j^T - e_j e_i^T) V^T / sqrt 2, for the planes in the order of `Plane`;
/// - six flips, U (e_i e_j^T + e_j e_i^T) V^T / sqrt 2;
/// - four stretches, U diag(v) V^T, for the eigenvectors v of the second derivatives by s.
std::array<Eigenpair, 16> hessian_eigenpairs(const SignedSvd& F, const PrincipalTangent& psi);

}  // namespace choron
