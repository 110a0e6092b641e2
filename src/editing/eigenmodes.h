#pragma once

#include "linalg/sparse.h"

namespace choron {

/// The lowest solutions u of K u = lambda M u, as columns with U^T M U = I, lowest first. M is
/// diagonal, and K may be singular. The columns of `known` are solutions too, orthonormal in the
/// same way, and are left out.
Eigen::MatrixXd lowest_modes(SymmetricMatrix K, const Eigen::VectorXd& masses,
                             const Eigen::MatrixXd& known, int count);

/// u^T K u.
double quadratic_form(const SymmetricMatrix& K, const Eigen::VectorXd& u);

}  // namespace choron
