#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/ball.h"
#include "physics/body.h"
#include "physics/contact/bounds.h"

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

/// What contact needs to know of a solid's surface. It depends on the rest shape alone. Its points
/// are the solid's contact points, and its tetrahedra the surface's, but fewer on cut faces.
///
/// In 4D, surfaces meet point against tetrahedron or edge against triangle. Where both are flat
/// the second kind adds nothing, so an edge and a triangle are tried only if their `Sharpness`es
/// add up to `kKeen`.
struct Hull {
    explicit Hull(const Solid& solid);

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

    double scale;  ///< the solid's `contact_scale`

    /// How far it can be from an affine copy of itself and still not touch itself.
    double slack = 0.0;

    /// Whether its surface is far finer than its mesh, as in a cage or after many cuts. It then has
    /// no edges or ridges, which would be too many, and only a sample of its corners are probes.
    bool is_crowded = false;

    /// The sphere that it stands for, if it is a whole ball.
    std::optional<Ball> ball;

    std::vector<Tetrahedron> tetrahedra;
    std::vector<Tetrahedron>
        seeds;  ///< those of the surface that they grew from, and whose normals they take
    std::vector<int> elements;  ///< the `Surface::Source::element` of each seed
    std::vector<Node> nodes;
    std::vector<Bounds> rest_bounds;  ///< of the nodes

    /// These have a list for each node, which is empty but for leaves. An edge, a ridge or a probe
    /// is under just one of the leaves that have it. Edges and ridges go from sharp to flat.
    Lists<int> points;
    Lists<Edge> edges;
    Lists<Ridge> ridges;
    Lists<Probe> probes;

    Lists<int> neighbours;  ///< of each point

    /// The points that stick out, which are all that a rigid body can touch with.
    std::vector<int> corners;
};

}  // namespace choron
