#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/adjacency.h"
#include "geometry/cutting/face_lattice.h"
#include "geometry/surface.h"

namespace choron {

/// How an element is filled. Cuts leave a convex part of it, its *cell*.
struct CellFraction {
    /// Each corner's barycentric weight, integrated over the cell, over the element's volume.
    /// Masses that are lumped by these have the cell's own centre of mass.
    Vec5 corners;

    /// The cell's part of the element's stiffness. It follows `share`, but a sliver gets more,
    /// so that the corners that lie outside it are still carried along.
    double stiffness = 1.0;

    unsigned corners_inside = 0;  ///< a bit for each corner that is a point of the cell

    double share() const { return corners.sum(); }
    bool operator==(const CellFraction&) const = default;
};

/// A facet of a cell. It joins two cells, or is part of the boundary.
struct Facet {
    int inner;
    int outer = kNoNeighbour;
    Face face = 0;      ///< pointing out of `inner`; 0 until a cut has come near it
    int cut = 0;        ///< the number of the cut that laid it bare
    float share = 1.0;  ///< of the bending stiffness between its two elements
    int corner = 0;     ///< while it has no face, it is the facet opposite this corner of `inner`

    bool is_bare() const { return outer == kNoNeighbour; }
    bool operator==(const Facet&) const = default;
};

/// Where a vertex came from.
struct Ancestry {
    int id;                 ///< it outlasts renumbering; ids ascend with the index
    int parent;             ///< the id of the vertex that it was split from, or its own
    int origin;             ///< its index before any cut
    bool is_inside = true;  ///< false for a virtual vertex: a corner that lies outside the matter

    bool operator==(const Ancestry&) const = default;
};

/// A mesh that can be cut. An element that a blade crosses is doubled, and each copy is filled
/// only on its own side (virtual nodes: Molino, Bao and Fedkiw 2004). So cut faces are exactly
/// flat, and no element is ever thinner than it began.
///
/// A sheet is matter too. Its elements are tetrahedra, stored with their first corner again as the
/// fifth, and its surface is the sheet itself.
struct CutMesh {
    CutMesh() = default;
    explicit CutMesh(SolidMesh solid);
    explicit CutMesh(const SurfaceMesh& sheet);

    bool is_sheet() const { return corner_count == 4; }
    std::span<const int> corners(int e) const { return {mesh.elements[e].data(), corner_count}; }
    const CellFraction& fraction(int e) const { return fractions[tags[e].fraction]; }

    /// The rest volume of an element's cell, and of all. A sheet's is a 3D measure.
    double volume_of(int e) const { return fraction(e).share() * tags[e].volume; }
    double volume() const;

    /// The same with the vertices at x. It is negative if a solid's element is inside out.
    double volume_of(int e, const Points& x) const;

    /// A sheet's unit normal at rest. It is zero in a solid.
    Vec4 rest_normal(int e) const;

    /// Dm^-1, for which F = Ds Dm^-1. For a sheet, F takes the rest normal to zero.
    Mat4 inverse_edges(int e) const;

    /// Column i is the gradient of the barycentric weight of corner i, so F = [x0 .. x4] G^T.
    Eigen::Matrix<double, 4, 5> shape_gradients(int e) const;

    /// Of an element's corners.
    Pentachoron origins(int e) const;

    /// Makes the facet's face, if it has none yet.
    Face face_of(Facet& facet);

    bool is_inside(int vertex) const { return ancestry[vertex].is_inside; }

    /// Adds `shift` to the ids from `first` up.
    void shift_ids(int first, int shift);

    struct Tag {
        double volume;     ///< of the whole element, at rest
        int fraction = 0;  ///< among `fractions`, of which the first is whole
        int material = 0;  ///< among its body's materials
        int mark = 0;      ///< the last cut to reach it, negated if it lies below that cut

        bool operator==(const Tag&) const = default;
    };

    SolidMesh mesh;
    std::size_t corner_count = 5;
    double cell_size = 0.0;  ///< the edge of a grid cell, were the mesh a grid
    std::vector<Ancestry> ancestry;
    std::vector<Tag> tags;
    std::vector<CellFraction> fractions;
    std::vector<Facet> facets;
    FaceLattice lattice;
    Surface surface;
};

}  // namespace choron
