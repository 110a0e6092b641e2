#pragma once

#include <vector>

#include "geometry/cut_mesh.h"

namespace choron {

/// A cut through some elements, where a function that is linear in each of them is zero. It can be
/// carried on later, in other elements, with the same number and the same levels on their corners.
struct LevelSet {
    int cut;                    ///< a positive number
    Eigen::VectorXd levels;     ///< at each vertex, as by `snapped`
    std::vector<int> elements;  ///< none of them marked with this cut yet
};

/// A cut that comes within a thousandth of a cell of a point goes through it, and leaves no sliver.
inline double cut_tolerance(const CutMesh& cut_mesh) {
    return 1e-3 * cut_mesh.cell_size;
}

inline double snapped(const CutMesh& cut_mesh, double level) {
    return std::abs(level) <= cut_tolerance(cut_mesh) ? 0.0 : level;
}

/// The elements in which the level set's levels touch zero, and that its cut has not yet reached.
std::vector<int> crossed_elements(const CutMesh& cut_mesh, const LevelSet& level_set);

/// A connected part of what a cut leaves.
struct Fragment {
    CutMesh cut_mesh;
    std::vector<int> sources;  ///< for each vertex, the one before the cut that it is a copy of
    int side = 0;              ///< -1 if it lies below the cut, 1 if above, and 0 if on both sides
};

struct CutResult {
    /// The one with most elements is first. If it is the only one, its old vertices, elements and
    /// facets keep their indices.
    std::vector<Fragment> fragments;

    /// In ascending order, the elements that are new, or have another cell or other vertices, as
    /// they were numbered before the fragments were separated. If there are none, only marks
    /// changed.
    std::vector<int> changed;
};

/// Doubles the elements that the level set crosses, and then the vertices whose elements no longer
/// hang together. Volume and its first moment are kept exactly.
CutResult cut(const CutMesh& cut_mesh, const LevelSet& level_set);

}  // namespace choron
