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

/// Whether the unit normals round a point span all four dimensions, as they do at a corner.
/// `spread` is the sum of their products n n^T.
inline bool spans_four_dimensions(const Mat4& spread) {
    return spread.determinant() > 1e-13 * std::pow(spread.trace(), 4);
}

/// A solid's surface in a hierarchy of boxes. It depends on the rest shape alone. A soft one has
/// the points of `sample_surface`, so its size follows the simulated mesh. A rigid one has only
/// those that its shape needs, however fine its mesh.
///
/// In 4D, surfaces meet point against tetrahedron or edge against triangle. Where both are flat
/// the second kind adds nothing, so an edge and a triangle are tried only if their `Sharpness`es
/// add up to `kSharp`.
struct CollisionMesh {
    CollisionMesh(const Solid& its_solid, bool is_a_soft_one);

    enum Sharpness : std::uint8_t { kFlat, kBent, kSharp };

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

    /// A point that is tried against other surfaces. A rigid one gives only a sample of those that
    /// are no corners.
    struct Probe {
        int point;
        bool is_corner;
    };

    /// Of a hierarchy over a run of `tetrahedra`. The first child follows its parent.
    struct Node {
        int first;
        int last;
        int after = 0;           ///< the first node that is not under it
        bool is_sharp = false;   ///< whether it has a sharp edge or ridge
        bool is_hollow = false;  ///< see `find_hollows`
    };

    bool is_leaf(int node) const { return nodes[node].after == node + 1; }
    bool is_convex() const { return !nodes.front().is_hollow; }

    const Solid& solid;
    bool is_soft;
    double scale;  ///< the solid's `contact_scale`
    Points rest;   ///< its points

    std::vector<Tetrahedron> tetrahedra;
    Points rest_normals;

    /// Of a soft one: its points, and then the solid's inner ones.
    Embedding embedding;

    /// For each of those, or of a rigid one's points, which of them it counts as in a reduction.
    std::vector<int> zones;
    int zone_count = 0;

    /// For each of a soft one's tetrahedra, the `Surface::Source::element` that it grew from.
    std::vector<int> elements;

    /// A thin tetrahedron's own normal is wild once the surface bends, so it takes a neighbour's.
    std::vector<std::array<int, 2>> borrowed_normals;

    /// For each tetrahedron, its flat face: see `find_flat_faces`.
    static constexpr int kNoFace = -1;
    std::vector<int> face_of;
    int face_count = 0;

    std::vector<Node> nodes;
    std::vector<Bounds> rest_bounds;  ///< of the nodes

    /// These have a list for each node, which is empty but for leaves. An edge, a ridge or a probe
    /// is under just one of the leaves that have it. Edges and ridges go from sharp to flat.
    Lists<int> points;
    Lists<Edge> edges;
    Lists<Ridge> ridges;
    Lists<Probe> probes;

    std::vector<bool> is_flat;  ///< whether a point of a soft solid is well inside a face
    Lists<int> neighbours;      ///< of each point

private:
    /// Sets the rest bounds and the flags of the nodes, from the leaves up.
    void summarise_nodes();
};

}  // namespace choron
