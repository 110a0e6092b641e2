#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "bodies/solid.h"
#include "collision/bounds.h"

namespace choron {

/// Lists, one after another in memory.
template <class Item>
struct Lists {
    std::span<const Item> operator[](int i) const {
        return std::span(items).subspan(starts[i], starts[i + 1] - starts[i]);
    }
    void close_list() { starts.push_back(static_cast<int>(items.size())); }

    std::vector<Item> items;
    std::vector<int> starts{0};
};

/// Whether the unit normals round a point do, given the sum of their products n n^T.
inline bool spans_four_dimensions(const Mat4& spread) {
    return spread.determinant() > 1e-13 * std::pow(spread.trace(), 4);
}

/// A solid's surface in a hierarchy of boxes. It depends on the rest shape alone. A soft one has
/// the surface's points, and its tetrahedra but for some on cut faces. A rigid one has only those
/// that its shape needs, however fine its mesh.
///
/// In 4D, surfaces meet point against tetrahedron or edge against triangle. Where both are flat
/// the second kind adds nothing, so an edge and a triangle are tried only if their `Sharpness`es
/// add up to `kKeen`.
struct CollisionMesh {
    CollisionMesh(const Solid& its_solid, bool is_a_soft_one);

    enum Sharpness : std::uint8_t { kFlat, kBent, kKeen };

    struct Edge {
        Simplex<2> points;
        Sharpness sharpness;
    };

    /// A triangle, and the tetrahedra that it joins. On a sheet's rim they are the same.
    struct Ridge {
        Triangle points;
        std::array<int, 2> sides;
        Sharpness sharpness;
    };

    /// A point that is tried against other surfaces. One that is much finer than its mesh gives
    /// only a sample.
    struct Probe {
        int point;
        bool is_corner;
    };

    /// Of a hierarchy over a run of `tetrahedra`. The first child follows its parent.
    struct Node {
        int first;
        int last;
        int second_child = 0;  ///< 0 in a leaf
        bool is_keen = false;  ///< whether it has a keen edge or ridge
    };

    const Solid& solid;
    bool is_soft;
    double scale;  ///< the solid's `contact_scale`
    Points rest;   ///< its points

    /// How far it can be from an affine copy of itself and still not touch itself.
    double slack = 0.0;

    /// Whether its surface is far finer than its mesh, as in a cage or after many cuts. It then has
    /// no edges or ridges, which would be too many, and only a sample of its corners are probes.
    bool is_crowded = false;

    std::vector<Tetrahedron> tetrahedra;
    Points rest_normals;

    /// A soft one's tetrahedra take their normals from those of the surface that they grew from.
    std::vector<Tetrahedron> seeds;
    std::vector<int> elements;   ///< the `Surface::Source::element` of each seed
    std::vector<int> cut_faces;  ///< a tetrahedron on each of a soft one's

    std::vector<Node> nodes;
    std::vector<Bounds> rest_bounds;  ///< of the nodes

    /// These have a list for each node, which is empty but for leaves. An edge, a ridge or a probe
    /// is under just one of the leaves that have it. Edges and ridges go from sharp to flat.
    Lists<int> points;
    Lists<Edge> edges;
    Lists<Ridge> ridges;
    Lists<Probe> probes;

    std::vector<int> corners;  ///< all the points that its tetrahedra have
    Lists<int> neighbours;     ///< of each point
};

}  // namespace choron
