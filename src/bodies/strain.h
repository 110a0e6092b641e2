#pragma once

#include <vector>

#include "bodies/body.h"

namespace choron {

/// For each vertex of the finest matter, C = F^T F averaged over the elements there. Its
/// eigenvalues are the squares of the principal stretches, and its eigenvectors their directions at
/// rest. The averaging keeps one bad element from counting as a tear.
std::vector<Mat4> vertex_strains(const Piece& piece);

/// At each vertex, the lowest `tear_stretch` of the elements that meet there.
Eigen::VectorXd tear_stretches(const Solid& solid, const std::vector<Material>& materials);

/// The largest principal stretch at each vertex. Where a quick bound shows it to be no more than
/// `least`, that is given in its place.
Eigen::VectorXd largest_stretches(const std::vector<Mat4>& strains, double least);

}  // namespace choron
