#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "bodies/solid.h"

namespace choron {

/// Two points of a surface that were one before a gash parted them. Until the lips slide, such
/// pairs are all the contacts that the gash needs, and finding them takes no collision mesh.
struct TwinPoints {
    std::array<int, 2> points;
    int tetrahedron;  ///< on the second's lip
};

/// About one pair for each vertex that carries a gash.
std::vector<TwinPoints> find_twin_points(const Solid& solid);

/// Such points, as at the end of a gash, could be kept apart only by a lever of huge force.
inline bool share_a_vertex(EmbeddedView a, EmbeddedView b) {
    return std::ranges::find_first_of(a.terms, b.terms, {}, &VertexWeight::vertex,
                                      &VertexWeight::vertex) != a.terms.end();
}

/// How twins stand when the vertices are at x.
struct LipGap {
    LipGap(const Solid& solid, const TwinPoints& twins, const Points& x);

    Vec4 normal;  ///< out of the second's lip
    double gap;
    double slide;
};

}  // namespace choron
