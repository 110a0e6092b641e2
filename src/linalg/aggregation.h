#pragma once

#include "linalg/sparse_rows.h"

namespace choron {

/// The two levels of smoothed aggregation (Vanek, Mandel and Brezina 1996). Aggregates follow A's
/// strong entries, so they cross no cut and no jump in stiffness.
struct Aggregation {
    /// A cycle takes so many Chebyshev sweeps, x += weight D^-1 (b - A x), on either side of its
    /// coarse solve.
    static constexpr int kSweeps = 4;
    static float chebyshev_weight(int sweep);

    /// An aggregate has up to about so many rows.
    Aggregation(const SymmetricMatrix& A, int aggregate_rows);

    double scale;                  ///< on A, which keeps floats in range
    SparseRows fine;               ///< A, without that
    Eigen::VectorXd inverse_sums;  ///< D^-1: of each row's magnitudes, which bound A from above
    SparseRows prolongation;       ///< P
    SparseRows restriction;        ///< P^T
    SymmetricMatrix coarse;        ///< P^T A P
};

}  // namespace choron
