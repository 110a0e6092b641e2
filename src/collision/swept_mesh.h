#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "collision/collision_mesh.h"
#include "math/frame.h"

namespace choron {

/// No cosine is larger.
inline constexpr float kAnyCosine = 5.0F;

/// A mesh on its way from one set of positions to another. All its floats are in a frame that
/// travels with it, so its boxes are no larger for a piece that is thrown.
class SweptMesh {
public:
    /// Of a rigid mesh, which has been turned from rest by `rotation`.
    SweptMesh(const CollisionMesh& its_mesh, Points its_start, Points its_shift,
              Mat4 rotation = Mat4::Identity());

    /// Of a soft one, whose vertices go from one place to another. Its points are all those of the
    /// mesh's embedding. `redirected` flags those that are headed elsewhere than in an earlier
    /// search.
    static SweptMesh soft(const CollisionMesh& mesh, const Points& from, const Points& to,
                          std::vector<bool> redirected = {});

    /// Takes it into a frame whose point x goes by turn x + frame_shift during the step.
    void change_frame(const Frame& frame, const Mat4& turn, const Vec4& frame_shift);

    /// Finds the normals and fits the boxes. All below needs that.
    void refit();

    /// The way of its frame, in another's.
    Path path_to(const SweptMesh& other) const {
        const Vec4 apart = origin - other.origin;
        return {to_floats(apart), to_floats(apart + drift - other.drift)};
    }

    /// From a box of this mesh to where it may be among the boxes of another.
    Bounds offset_to(const SweptMesh& other) const { return path_to(other).bounds(); }

    /// Round all of it.
    Slab slab_along(Float4 axis) const;

    /// Its point that lies furthest along a direction, at this share of the step.
    int support(Float4 direction, float time) const;

    const Bounds& bounds() const { return nodes_.front().box; }
    const Bounds& bounds_of_node(int node) const { return nodes_[node].box; }
    template <std::size_t N>
    Bounds bounds_of(const Simplex<N>& points) const {
        Bounds box = paths[points[0]].bounds();
        for (std::size_t i = 1; i < N; ++i) box.add(paths[points[i]].bounds());
        return box;
    }

    /// Visits every leaf whose box meets this one.
    template <class Visit>
    void for_each_leaf(const Bounds& box, const Visit& visit) const {
        descend([&](int node) { return nodes_[node].box.meets(box); }, visit);
    }

    /// Visits every tetrahedron whose box meets this one.
    template <class Visit>
    void for_each_meeting(const Bounds& box, const Visit& visit) const {
        for_each_leaf(box, [&](int leaf) {
            for (int t = mesh.nodes[leaf].first; t < mesh.nodes[leaf].last; ++t) {
                if (tetrahedron_bounds_[t].meets(box)) visit(t);
            }
        });
    }

    /// Which tetrahedra a point is to be tried against.
    struct Query {
        Path path;
        float room;
        Bounds box = path.bounds().grown(room);
        Float4 normal{};  ///< theirs must have a cosine with this of less than `cosine`
        float cosine = kAnyCosine;
        const Bounds* home = nullptr;  ///< what rests in here is left out
    };

    template <class Visit>
    void for_each_near(const Query& query, const Visit& visit) const {
        const Bounds box = query.box;
        descend(
            [&](int node) {
                return nodes_[node].box.meets(box) && faces(node, query.normal, query.cosine) &&
                       (query.home == nullptr || !query.home->holds(mesh.rest_bounds[node]));
            },
            [&](int leaf) {
                if (slabs_[leaf].distance_of(query.path) > query.room) return;
                for (int t = mesh.nodes[leaf].first; t < mesh.nodes[leaf].last; ++t) {
                    if (tetrahedron_bounds_[t].meets(box) &&
                        dot(normals[t], query.normal) < query.cosine)
                        visit(t);
                }
            });
    }

    /// Whether a node may have a normal whose cosine with this one is less than `cosine`.
    bool faces(int node, Float4 normal, float cosine) const {
        const Bounds& own = nodes_[node].normals;
        return sum_of(lower(own.min * normal, own.max * normal)) < cosine;
    }

    bool is_redirected(int point) const { return redirected_.empty() || redirected_[point]; }

    /// Whether a box meets a leaf that has a redirected point.
    bool has_redirected_in(const Bounds& box) const;
    bool has_redirected(int node) const { return redirected_.empty() || redirected_nodes_[node]; }

    /// Whether a leaf stays further than `room` from a slab of this mesh's frame.
    bool stays_clear(int leaf, const Slab& slab, float room) const;

    /// Sets `near` to the leaves of another mesh that one of its own may come within `room` of, and
    /// whose mean normals have a cosine with its own of less than `cosine`. A sharp feature faces
    /// many ways, so it counts in any case. Within one mesh only later leaves do, and not its
    /// neighbours at rest.
    void find_near_leaves(int leaf, const SweptMesh& other, float room, float cosine,
                          std::vector<int>& near) const;

    /// How many times the surface winds round a point at the start: 1 inside, and 0 outside.
    int winding(const Vec4& point) const;

    /// Whether the element under a tetrahedron starts flat or inside out.
    bool is_crushed(int t) const;

    /// Of a tetrahedron at the start, and of unit length in doubles too.
    Vec4 normal(int t) const { return to_doubles(normals[t]).normalized(); }

    const Solid& solid;
    const CollisionMesh& mesh;
    Points start;  ///< of the points
    Points shift;  ///< how far they go
    Vec4 origin;   ///< of its frame: the middle of the start
    Vec4 drift;    ///< of its frame: the mean shift

    std::vector<Path> paths;           ///< of the points
    std::vector<Float4> normals;       ///< of the tetrahedra at the start, of unit length
    std::vector<Float4> area_normals;  ///< of the points: their shares of the tetrahedra round them
    std::vector<Slab> face_slabs;      ///< round all of it, along the normal of each flat face

private:
    struct NodeBounds {
        Bounds box;
        Bounds normals;
    };

    void refit_points();
    void refit_tetrahedra();
    void refit_nodes();
    void refit_leaf(int leaf);

    template <class Enters, class Visit>
    void descend(const Enters& enters, const Visit& visit) const {
        for (int node = 0, end = static_cast<int>(nodes_.size()); node < end;) {
            const int after = mesh.nodes[node].after;
            if (!enters(node)) {
                node = after;
                continue;
            }
            if (after == node + 1) visit(node);
            ++node;
        }
    }

    Mat4 rotation_;
    const Points* from_ = nullptr;  ///< a soft one's vertices
    std::vector<bool> redirected_;  ///< empty if all are
    std::vector<bool> redirected_nodes_;
    std::vector<std::array<Float4x4, 2>> quads_;  ///< four paths each, with a point in each lane
    std::vector<Bounds> tetrahedron_bounds_;
    std::vector<NodeBounds> nodes_;
    std::vector<Slab> slabs_;  ///< of the leaves, along their mean normals
};

}  // namespace choron
