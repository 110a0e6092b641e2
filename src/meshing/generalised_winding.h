#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// The generalised winding number (Jacobson et al. 2013): the part of all directions that a 3D
/// surface takes up, seen from a point. It needs no closed surface, and passes smoothly through 1/2
/// across a hole. Far parts count as dipoles (Barill et al. 2018).
class GeneralisedWinding {
public:
    explicit GeneralisedWinding(TriMesh surface);

    double at(const Vec4& point) const;

private:
    struct Dipole {
        Vec4 centre;
        Vec4 area_normal;
        double radius;
    };

    /// The first child follows its parent.
    struct Node {
        Dipole dipole;
        int second_child = 0;  ///< 0 in a leaf
        int element = 0;
    };

    void add(std::span<int> elements);
    double angle_of(int node, const Vec4& point) const;

    TriMesh surface_;
    std::vector<Node> nodes_;
};

}  // namespace choron
