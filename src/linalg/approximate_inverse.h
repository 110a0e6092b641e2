#pragma once

#include "linalg/sparse_rows.h"

namespace choron {

/// A sparse lower triangle G with G^T G near A^-1 (FSAI: Kolotilina and Yeremin 1993). Row i is
/// exact for the rows before i to which it is strongly coupled:
///
///     A_JJ g = e_i,    G_iJ = g / sqrt(g_i).
///
/// So it sees the soft modes of a sliver, which a diagonal does not. It is then scaled so that the
/// spectrum of G A G^T ends at about 1.
SparseRows approximate_inverse_factor(const SparseRows& A);

}  // namespace choron
