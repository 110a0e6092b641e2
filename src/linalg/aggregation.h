#pragma once

#include "linalg/sparse_rows.h"

namespace choron {

/// The two levels of smoothed aggregation (Vanek, Mandel and Brezina 1996). Aggregates follow A's
/// strong entries, so they cross no cut and no jump in stiffness.
struct Aggregation {
    /// A cycle smooths by x += weight G^T G (b - A x), so many times on either side of its coarse
    /// solve. These are Chebyshev's weights.
    static float smoothing_weight(int sweep, int sweeps);

    /// An aggregate has up to about so many rows.
    Aggregation(const SymmetricMatrix& A, int aggregate_rows);

    double scale;             ///< which keeps floats in range
    SparseRows fine;          ///< A times that
    SparseRows smoother;      ///< G: see `approximate_inverse_factor`
    SparseRows prolongation;  ///< P
    SparseRows restriction;   ///< P^T
    SymmetricMatrix coarse;   ///< P^T A P
};

}  // namespace choron
