#pragma once

#include <algorithm>
#include <vector>

#include "collision/collision_mesh.h"
#include "math/frame.h"

namespace choron {

/// A mesh on its way from one set of positions to another. Its boxes travel with it, so they are
/// no larger for a piece that is thrown.
class SweptMesh {
public:
    /// Of a rigid mesh, which has been turned from rest by `rotation`.
    SweptMesh(const CollisionMesh& its_mesh, Points its_start, Points its_shift,
              Mat4 rotation = Mat4::Identity());

    /// Of a soft one, whose vertices go from one place to another. Its points are all the solid's
    /// contact points. `strays` flags those that are headed elsewhere than in an earlier search.
    static SweptMesh soft(const CollisionMesh& mesh, const Points& from, const Points& to,
                          std::vector<bool> strays = {});

    /// Takes it into a frame whose point x goes by turn x + frame_shift during the step.
    void change_frame(const Frame& frame, const Mat4& turn, const Vec4& frame_shift);

    /// Finds the normals and fits the boxes. All below needs that.
    void refit();

    /// From a box of this mesh to where it may be among the boxes of another.
    Bounds offset_to(const SweptMesh& other) const {
        const Vec4 apart = origin - other.origin;
        return Bounds::of(apart, apart + drift - other.drift);
    }

    /// Whether some hyperplane keeps the two further apart than `room` all the way. It tries only a
    /// few.
    bool stays_apart_from(const SweptMesh& other, double room) const;

    /// Whether a point stays further than `room` outside one of its cut faces. Boxes are loose
    /// round those, and the fragments in a heap are bounded by little else.
    bool is_cleared_by(const Vec4& point, const Vec4& its_shift, double room) const {
        return std::ranges::any_of(cut_slabs_, [&](const Slab& slab) {
            const double height = slab.axis.dot(point) - room;
            return height > slab.high[0] && height + slab.axis.dot(its_shift) > slab.high[1];
        });
    }

    const Bounds& bounds() const { return node_bounds_.front(); }
    const Bounds& bounds_of(int point) const { return point_bounds_[point]; }

    template <std::size_t N>
    Bounds bounds_of(const Simplex<N>& points) const {
        Bounds box = point_bounds_[points[0]];
        for (std::size_t i = 1; i < N; ++i) box.add(point_bounds_[points[i]]);
        return box;
    }

    /// Visits every tetrahedron whose box meets this one.
    template <class Visit>
    void for_each_meeting(const Bounds& box, const Visit& visit) const {
        for_each_leaf(box, [&](int leaf) { for_each_meeting(leaf, box, visit); });
    }

    /// Visits every leaf whose box meets this one.
    template <class Visit>
    void for_each_leaf(const Bounds& box, const Visit& visit) const {
        descend([&](int node) { return node_bounds_[node].meets(box); }, visit);
    }

    /// Visits the tetrahedra of one leaf whose boxes meet this one.
    template <class Visit>
    void for_each_meeting(int leaf, const Bounds& box, const Visit& visit) const {
        if (!node_bounds_[leaf].meets(box)) return;
        for (int t = mesh.nodes[leaf].first; t < mesh.nodes[leaf].last; ++t) {
            if (tetrahedron_bounds_[t].meets(box)) visit(t);
        }
    }

    const Bounds& bounds_of_node(int node) const { return node_bounds_[node]; }

    bool is_stray(int point) const { return !strays_.empty() && strays_[point]; }

    /// Whether a box meets a leaf that has a stray point.
    bool has_stray_in(const Bounds& box) const;

    /// Whether a node may have a normal whose cosine with this one is less than `cosine`.
    [[gnu::flatten]] bool faces(int node, const Vec4& normal, float cosine) const {
        const Eigen::Array4f n = normal.cast<float>();
        return (node_normals_[node].min * n).min(node_normals_[node].max * n).sum() < cosine;
    }

    /// Visits the tetrahedra in a box that face so. That leaves out a point's own neighbourhood,
    /// without a look at it.
    template <class Visit>
    void for_each_facing(const Bounds& box, const Vec4& normal, float cosine,
                         const Visit& visit) const {
        descend(
            [&](int node) { return node_bounds_[node].meets(box) && faces(node, normal, cosine); },
            [&](int leaf) {
                for_each_meeting(leaf, box, [&](int t) {
                    if (normals.col(t).dot(normal) < cosine) visit(t);
                });
            });
    }

    /// Sets `near` to the leaves of another mesh that one of its own may come within `room` of, and
    /// whose mean normals have a cosine with its own of less than `cosine`. A keen feature faces
    /// many ways, so it counts in any case. Within one mesh only later leaves do, and not its
    /// neighbours at rest.
    void find_near_leaves(int leaf, const SweptMesh& other, double room, float cosine,
                          std::vector<int>& near) const;

    /// How many times the surface winds round a point at the start: 1 inside, and 0 outside.
    int winding(const Vec4& point) const;

    /// Whether the element under a tetrahedron starts flat or inside out.
    bool is_crushed(int t) const;

    const Solid& solid;
    const CollisionMesh& mesh;
    Points start;  ///< of the points
    Points shift;  ///< how far they go
    Vec4 origin;   ///< the middle of the start
    Vec4 drift;    ///< the mean shift

    Points normals;       ///< of the tetrahedra at the start, of unit length
    Points area_normals;  ///< of the points: their shares of the tetrahedra round them

private:
    /// A leaf lies between two heights along its mean normal, at the start and at the end.
    struct Slab {
        Vec4 axis = Vec4::Zero();
        Eigen::Array2d low;
        Eigen::Array2d high;
    };
    Slab slab_of(std::span<const int> points, const Vec4& axis) const;
    bool stays_clear(int leaf, const Slab& slab, double room) const;

    template <class Enters, class Visit>
    void descend(const Enters& enters, const Visit& visit, int node = 0) const {
        for (; enters(node); node = mesh.nodes[node].second_child) {
            if (mesh.nodes[node].second_child == 0) return visit(node);
            descend(enters, visit, node + 1);
        }
    }

    Mat4 rotation_;
    const Points* from_ = nullptr;  ///< a soft one's vertices
    std::vector<bool> strays_;
    std::vector<bool> stray_nodes_;
    std::vector<Bounds> point_bounds_;
    std::vector<Bounds> tetrahedron_bounds_;
    std::vector<Bounds> node_bounds_;
    std::vector<Bounds> node_normals_;
    std::vector<Slab> slabs_;
    std::vector<Slab> cut_slabs_;  ///< round all of it, along the normal of each cut face
};

}  // namespace choron
