// Edges against ridges.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "collision/search_pair.h"

namespace choron {
namespace {

using Edge = CollisionMesh::Edge;
using Ridge = CollisionMesh::Ridge;

/// Round the second side, in the first's frame: along the range's axis, and along each flat face.
std::vector<Slab> slabs_round(const SweptMesh& first, const SweptMesh& second,
                              const SearchRange& range) {
    std::vector<Slab> slabs;
    if (range.axis) slabs.push_back(second.slab_along(*range.axis));
    if (&first != &second)
        slabs.insert(slabs.end(), second.face_slabs.begin(), second.face_slabs.end());
    const Path there = second.path_to(first);
    for (Slab& slab : slabs) slab = slab.moved(there);
    return slabs;
}

class EdgeSearch : SearchPair {
public:
    EdgeSearch(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
               std::span<const Slab> slabs, std::vector<Proximity>& found)
        : SearchPair(first, second, range, found),
          slabs_(slabs),
          room_(there_.bounds().grown(range.room())) {}

    void try_cached(std::span<const Features> cached) {
        const auto& edges = a_.mesh.edges.items;
        const auto& ridges = b_.mesh.ridges.items;
        std::optional<Features> last;
        for (const Features& features : cached) {
            const auto [side, own, other] = features;
            if (own >= 0 && other >= 0 && own < std::ssize(edges) && other < std::ssize(ridges) &&
                std::exchange(last, features) != features)
                try_pair(edges[own], ridges[other]);
        }
    }

    void try_leaf(int leaf) {
        if (is_self_ ? range_.only_hollows && !a_.mesh.nodes[leaf].is_hollow
                     : a_.mesh.edges[leaf].empty())
            return;
        if (std::ranges::any_of(
                slabs_, [&](const Slab& slab) { return a_.stays_clear(leaf, slab, ahead_); }))
            return;
        a_.find_near_leaves(leaf, b_, range_.room(), is_self_ ? kLeavesFacing : kAnyCosine, near_);
        if (range_.is_repeat && !a_.has_redirected(leaf))
            std::erase_if(near_, [&](int other) { return !b_.has_redirected(other); });
        if (near_.empty()) return;
        try_edges(leaf, near_);
        if (!is_self_) return;
        for (const int other : near_) try_edges(other, {&leaf, 1});
    }

private:
    /// A sheet faces both ways, so there normals only tell a fold from an edge's own neighbourhood.
    float facing_cosine() const {
        if (a_.solid.is_sheet() || b_.solid.is_sheet()) return is_self_ ? kFolded : kAnyCosine;
        return a_.mesh.nodes.front().is_sharp ? kSharpFacing : kFacing;
    }

    void try_edges(int leaf, std::span<const int> near) {
        const std::span<const Edge> edges = a_.mesh.edges[leaf];
        const auto flat = std::ranges::find(edges, CollisionMesh::kFlat, &Edge::sharpness);
        std::for_each(edges.begin(), flat, [&](const Edge& edge) { try_bent_edge(edge, near); });
        if (a_.mesh.is_soft && flat != edges.end()) try_flat_edges(leaf, {flat, edges.end()}, near);
    }

    bool is_cleared(const Edge& edge) const {
        const Path from = path_of(edge.points[0]);
        const Path to = path_of(edge.points[1]);
        return !is_self_ && std::ranges::any_of(b_.face_slabs, [&](const Slab& slab) {
            return slab.height_of(from) > ahead_ && slab.height_of(to) > ahead_;
        });
    }

    void try_bent_edge(const Edge& edge, std::span<const int> near) {
        if (is_cleared(edge)) return;
        const Bounds box = a_.bounds_of(edge.points) + room_;
        const Float4 normal = normalized(normalized(a_.area_normals[edge.points[0]]) +
                                         normalized(a_.area_normals[edge.points[1]]));
        const bool takes_flat = edge.sharpness == CollisionMesh::kSharp && b_.mesh.is_soft;
        for (const int other : near) {
            if (!b_.bounds_of_node(other).meets(box)) continue;
            // A sharp ridge may be under a leaf that looks the other way.
            CollisionMesh::Sharpness least =
                takes_flat ? CollisionMesh::kFlat : CollisionMesh::kBent;
            if (!b_.faces(other, normal, facing_cosine())) least = CollisionMesh::kSharp;
            for (const Ridge& ridge : b_.mesh.ridges[other]) {
                if (ridge.sharpness < least) break;
                if (b_.bounds_of(ridge.points).meets(box)) try_pair(edge, ridge);
            }
        }
    }

    void try_flat_edges(int leaf, std::span<const Edge> edges, std::span<const int> near) {
        const Bounds own = a_.bounds_of_node(leaf) + room_;
        const float cosine = facing_cosine();
        for (const int other : near) {
            for (const Ridge& ridge : b_.mesh.ridges[other]) {
                if (ridge.sharpness != CollisionMesh::kSharp) break;
                const Bounds box = b_.bounds_of(ridge.points);
                if (!box.meets(own)) continue;
                const Float4 middle = b_.normals[ridge.sides[0]] + b_.normals[ridge.sides[1]];
                if (!a_.faces(leaf, normalized(middle), cosine)) continue;
                for (const Edge& edge : edges) {
                    if (box.meets(a_.bounds_of(edge.points) + room_) && straddles(edge, ridge))
                        try_pair(edge, ridge);
                }
            }
        }
    }

    /// Whether a flat edge lies across a sharp ridge, and not just its end, which has a
    /// proximity of its own. It then goes from behind one of the ridge's sides to in front of it.
    bool straddles(const Edge& edge, const Ridge& ridge) const {
        if (b_.solid.is_sheet()) return true;
        const Float4 from = path_of(edge.points[0]).start - b_.paths[ridge.points[0]].start;
        const Float4 to = path_of(edge.points[1]).start - b_.paths[ridge.points[0]].start;
        const double hair = 0.5 * kNearMiss * margin_;
        return std::ranges::any_of(ridge.sides, [&](int side) {
            const float a = dot(b_.normals[side], from);
            const float b = dot(b_.normals[side], to);
            return std::min(a, b) < -hair && std::max(a, b) > hair;
        });
    }

    /// Whether an edge stays well to one side of the plane of one of a solid ridge's sides.
    bool clears(const Edge& edge, const Ridge& ridge, Float4 normal) const {
        if (b_.solid.is_sheet()) return false;
        Slab slab{normal};
        for (const int point : ridge.points) slab.add(b_.paths[point]);
        const Float4 gaps = lower(slab.heights_of(path_of(edge.points[0])),
                                  slab.heights_of(path_of(edge.points[1]))) -
                            slab.extents;
        return std::min(gaps[0], gaps[1]) > ahead_ || std::min(gaps[2], gaps[3]) > depth_;
    }

    // The true normal is at right angles to both. It counts if it lies between the normals of the
    // ridge's sides. It is wild where the two are nearly parallel, as when boxes are stacked, and a
    // side's normal then serves better.
    void try_pair(const Edge& edge, const Ridge& ridge) {
        const Float4 left = b_.normals[ridge.sides[0]];
        const Float4 right = b_.normals[ridge.sides[1]];
        const Float4 base = b_.paths[ridge.points[0]].start;
        spans_ = {a_.paths[edge.points[0]].start - a_.paths[edge.points[1]].start,
                  b_.paths[ridge.points[1]].start - base, b_.paths[ridge.points[2]].start - base};
        arm_ = path_of(edge.points[0]).start - base;
        Float4 normal =
            cross(normalized(spans_[0]), wedge(normalized(spans_[1]), normalized(spans_[2])));
        if (dot(normal, normal) < 1e-8F || clears(edge, ridge, left) || clears(edge, ridge, right))
            return;
        if (a_.solid.is_sheet() && is_self_neighbour(edge.points[0], ridge.sides[0])) return;
        normal = normalized(dot(normal, left + right) < 0.0F ? -normal : normal);

        best_.reset();
        least_dip_ = kSteepestDip;
        const float spread = dot(left, right);
        const bool is_rim = ridge.sides[0] == ridge.sides[1];
        if (is_rim || std::min(dot(normal, left), dot(normal, right)) >= spread)
            try_normal(edge, ridge, normal);
        try_normal(edge, ridge, left);
        if (spread < 0.99F) try_normal(edge, ridge, right);
        if (!best_ || is_self_neighbour(edge.points[0], ridge.sides[0]) ||
            is_self_neighbour(edge.points[1], ridge.sides[1]))
            return;
        best_->features = {0, static_cast<int>(&edge - a_.mesh.edges.items.data()),
                           static_cast<int>(&ridge - b_.mesh.ridges.items.data())};
        best_->is_sure = false;
        found_.push_back(*best_);
    }

    /// Of the edge's two points and the ridge's three.
    static Vec5 weights_at(Float4 c) { return {1.0 - c[0], c[0], 1.0 - c[1] - c[2], c[1], c[2]}; }

    static Vec5 clamped(Vec5 weights) {
        weights = weights.cwiseMax(0.0);
        weights.head<2>() /= weights.head<2>().sum();
        weights.tail<3>() /= weights.tail<3>().sum();
        return weights;
    }

    void try_normal(const Edge& edge, const Ridge& ridge, Float4 normal) {
        const float slope = std::abs(dot(normal, normalized(spans_[0])));
        if (least_dip_ < 0.02F || slope >= least_dip_) return;
        normal = facing(normal, edge.points[0], arm_);
        if (!a_.solid.is_sheet() && dot(normal, a_.area_normals[edge.points[0]]) >= 0.0F) return;
        if (range_.axis && dot(normal, *range_.axis) < kSameContact) return;

        const Crossing crossing(spans_, normal);
        const Float4 at_start = crossing.coordinates(arm_);
        const Vec5 first = clamped(weights_at(at_start));
        Float4 travel{};
        for (int i = 0; i < 5; ++i) {
            const Path path = i < 2 ? path_of(edge.points[i]) : b_.paths[ridge.points[i - 2]];
            travel += static_cast<float>(i < 2 ? first[i] : -first[i]) * (path.end - path.start);
        }
        const Vec5 raw = weights_at(crossing.at_touch(at_start, travel));
        if (!raw.allFinite() || raw.minCoeff() < -0.01) return;

        const Vec5 weights = clamped(raw);
        Proximity near{.normal = to_doubles(normal).normalized()};
        for (int i = 0; i < 2; ++i) near.sides[0][i] = {edge.points[i], weights[i]};
        for (int i = 0; i < 3; ++i) near.sides[1][i] = {ridge.points[i], weights[i + 2]};
        near.measure(a_, b_);
        if (near.gap < -depth_ || near.end_gap > ahead_) return;
        const float steepest = std::max(slope, dip(main_vertex({near.sides[0]}), normal));
        if (steepest >= least_dip_) return;
        least_dip_ = steepest;
        best_ = near;
    }

    std::span<const Slab> slabs_;  ///< a leaf that stays clear of one is not tried
    std::vector<int> near_;        ///< the leaves near one
    Bounds room_;  ///< takes a box of the first side to all that it may reach of the second

    // For one edge and ridge
    std::array<Float4, 3> spans_{};
    Float4 arm_{};
    std::optional<Proximity> best_;
    float least_dip_ = 0.0F;
};

}  // namespace

void search_edges(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                  std::vector<Proximity>& found) {
    search_leaves<EdgeSearch>(first, second, range, slabs_round(first, second, range), found);
}

void search_edges(const SweptMesh& first, const SweptMesh& second, const SearchRange& range,
                  std::span<const Features> cached, std::vector<Proximity>& found) {
    EdgeSearch(first, second, range, {}, found).try_cached(cached);
}

}  // namespace choron
