#pragma once

#include <vector>

#include "linalg/sparse.h"

namespace choron {

/// Nested dissection of A's graph (George 1973). It gives each row the number of its set, which is
/// a separator or a leaf, and each separator comes after all that it separates. A factor stays
/// sparse if the sets are eliminated in order.
///
/// A separator starts as a level of a breadth-first search, and is refined as by Fiduccia and
/// Mattheyses (1982). On meshes that is as good as METIS. It is also quicker, and has none of that
/// library's global state, so pieces are ordered side by side.
std::vector<int> dissect(const SymmetricMatrix& A);

}  // namespace choron
