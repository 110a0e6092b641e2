#include "collision/mesh_search.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "bodies/tolerances.h"
#include "collision/crossing.h"
#include "geometry/coarsening.h"

namespace choron {
namespace {

constexpr float kAnyCosine = 5.0F;

class MeshSearch {
public:
    MeshSearch(const SweptMesh& first, const SweptMesh& second, SearchRange range)
        : a_(first),
          b_(second),
          range_(range),
          is_self_(&a_ == &b_),
          ahead_(range.margin + range.lookahead),
          there_(a_.offset_to(b_).grown(std::max(ahead_, range.depth))) {}

    std::vector<Proximity> run(std::span<const Features> pushed) {
        const auto& edges = a_.mesh.edges.items;
        const auto& ridges = b_.mesh.ridges.items;
        std::optional<Features> last;
        for (const Features& features : pushed) {
            const auto [side, own, other] = features;
            if (own < 0 || std::exchange(last, features) == features) continue;
            if (other == Features::kSurface && own < a_.start.cols()) {
                try_point(own);
            } else if (other >= 0 && own < std::ssize(edges) && other < std::ssize(ridges)) {
                try_pair(edges[own], ridges[other]);
            }
        }
        return std::move(found_);
    }

    std::vector<Proximity> run() {
        const bool is_crowded = a_.mesh.is_crowded || b_.mesh.is_crowded;
        if (!is_crowded) pair_leaves();
        if (is_self_ || is_crowded) {
            a_.for_each_leaf(within_reach(), [&](int leaf) {
                for (const CollisionMesh::Probe& probe : a_.mesh.probes[leaf])
                    try_point(probe.point);
            });
        }
        for_each_inner_point([&](int point) { try_point(point); });
        return std::move(found_);
    }

    std::vector<Proximity> run_round_strays() {
        if (!a_.mesh.is_crowded && !b_.mesh.is_crowded) return run();
        const auto try_if_new = [&](int point) {
            if (a_.is_stray(point) ||
                (!is_clear(point) && b_.has_stray_in(a_.bounds_of(point) + there_)))
                try_point(point);
        };
        for (const CollisionMesh::Probe& probe : a_.mesh.probes.items) try_if_new(probe.point);
        for_each_inner_point(try_if_new);
        return std::move(found_);
    }

private:
    /// Round the part of the first side that can come near the second.
    Bounds within_reach() const { return b_.bounds() + Bounds{-there_.max, -there_.min}; }

    bool is_clear(int point) const {
        return b_.is_cleared_by(a_.start.col(point), a_.shift.col(point), ahead_);
    }

    /// A hard blow could push these out through the surface.
    template <class Visit>
    void for_each_inner_point(const Visit& visit) const {
        if (!a_.mesh.is_soft || is_self_) return;
        for (int point = a_.solid.surface.points.size(); point < a_.start.cols(); ++point)
            visit(point);
    }

    void pair_leaves() {
        const double room = std::max(ahead_, range_.depth);
        const float cosine = is_self_ ? kLeavesFacing : kAnyCosine;
        a_.for_each_leaf(within_reach(), [&](int leaf) {
            a_.find_near_leaves(leaf, b_, room, cosine, near_);
            if (near_.empty()) return;
            try_edges(leaf, near_);
            if (!is_self_) return try_probes(leaf);
            for (const int other : near_) try_edges(other, {&leaf, 1});
        });
    }

    struct Face {
        Proximity proximity;
        double miss;
        bool leads;
        double doubt;
    };

    /// A sheet faces both ways, so there normals only tell a fold from a point's own neighbourhood.
    float facing_cosine() const {
        if (a_.solid.is_sheet() || b_.solid.is_sheet()) return is_self_ ? kFolded : kAnyCosine;
        return a_.mesh.nodes.front().is_keen ? kKeenFacing : kFacing;
    }

    void try_probes(int leaf) {
        for (const auto [point, is_corner] : a_.mesh.probes[leaf]) {
            if ((!is_corner && !a_.mesh.is_soft) || is_clear(point)) continue;
            const Bounds box = a_.bounds_of(point) + there_;
            const auto visit = [&, own = point](int t) { add_face(own, t); };
            for (const int other : near_) b_.for_each_meeting(other, box, visit);
            choose_faces();
        }
    }

    void try_point(int point) {
        if (!is_self_ && is_clear(point)) return;
        const Bounds box = a_.bounds_of(point) + there_;
        const auto visit = [&](int t) { add_face(point, t); };
        if (!is_self_) {
            b_.for_each_meeting(box, visit);
        } else if (point < a_.solid.surface.points.size()) {
            b_.for_each_facing(box, a_.area_normals.col(point).normalized(), facing_cosine(),
                               visit);
        }
        choose_faces();
    }

    void try_edges(int leaf, std::span<const int> near) {
        const std::span<const CollisionMesh::Edge> edges = a_.mesh.edges[leaf];
        const auto flat =
            std::ranges::find(edges, CollisionMesh::kFlat, &CollisionMesh::Edge::sharpness);
        std::for_each(edges.begin(), flat,
                      [&](const CollisionMesh::Edge& edge) { try_sharp_edge(edge, near); });
        if (a_.mesh.is_soft && flat != edges.end()) try_flat_edges(leaf, {flat, edges.end()}, near);
    }

    /// The sine by which the steepest edge from a point of the first side runs against the normal.
    double dip(int point, const Vec4& normal) const {
        if (point >= a_.mesh.rest.cols()) return 1.0;
        double steepest = 0.0;
        for (const int neighbour : a_.mesh.neighbours[point]) {
            const Vec4 edge = a_.start.col(neighbour) - a_.start.col(point);
            const double drop = -normal.dot(edge);
            if (drop > 0.0) steepest = std::max(steepest, drop * drop / edge.squaredNorm());
            if (steepest > kSteepestDip * kSteepestDip) return 1.0;
        }
        return std::sqrt(steepest);
    }

    /// Whether a point is too close to a tetrahedron of its own piece, at rest, to run into it. In
    /// a solid it then lies behind it, as in a thin wall. What has been crushed must be free to
    /// pass through itself, to recover.
    bool is_kin(int point, int t) const {
        if (!is_self_) return false;
        const Tetrahedron& corners = b_.mesh.tetrahedra[t];
        const Points& rest = a_.solid.skin->rest.vertices;
        const Vec4 arm = rest.col(point) - centroid(rest, corners);
        if (a_.solid.is_sheet()) return arm.norm() < 2.0 * a_.solid.cell_size;
        if (arm.norm() > 2.0 * a_.solid.cell_size) return b_.is_crushed(t);
        if (std::ranges::count(corners, point) > 0) return true;
        const Vec4 normal = area_normal(rest, b_.mesh.seeds[t]).normalized();
        const double roughness = 2.0 * thickness(rest, corners, normal) + 1e-6 * a_.mesh.scale;
        return normal.dot(arm) < -roughness || b_.is_crushed(t);
    }

    /// A sheet has two faces. This turns its normal to the one that a point is on, or should be.
    Vec4 facing(const Vec4& normal, int point, double height) const {
        if (!b_.solid.is_sheet()) return normal;
        const bool goes_by_place = a_.solid.is_sheet() || std::abs(height) > range_.depth;
        const double side = goes_by_place ? height : -normal.dot(a_.area_normals.col(point));
        return side < 0.0 || (side == 0.0 && height < 0.0) ? -normal : normal;
    }

    /// How far a point can come towards any point of a simplex.
    template <std::size_t N>
    double approach(int point, const Simplex<N>& other, const Vec4& normal) const {
        double most = 0.0;
        for (const int corner : other)
            most = std::max(most, normal.dot(b_.shift.col(corner) - a_.shift.col(point)));
        return most;
    }

    /// Whether a point is well to one side of a tetrahedron all the way, seen along the normal. It
    /// is a quick test, which lets some such points pass.
    bool passes_by(int point, const Tetrahedron& corners, const Vec4& normal) const {
        const Mat4 arms = (-b_.start(Eigen::all, corners)).colwise() + a_.start.col(point);
        Vec4 aside = arms.rowwise().sum();
        aside -= normal.dot(aside) * normal;
        const double room = range_.margin * aside.norm();
        for (int i = 0; i < 4; ++i) {
            const double clearance = aside.dot(arms.col(i));
            if (clearance <= room ||
                clearance + aside.dot(a_.shift.col(point) - b_.shift.col(corners[i])) <= room)
                return false;
        }
        return true;
    }

    void add_face(int point, int t) {
        const Tetrahedron& corners = b_.mesh.tetrahedra[t];
        const Vec4 arm = a_.start.col(point) - b_.start.col(corners[0]);
        const Vec4 normal = facing(b_.normals.col(t), point, b_.normals.col(t).dot(arm));
        const double height = normal.dot(arm);
        if (height < -range_.depth || height > ahead_ + approach(point, corners, normal) ||
            passes_by(point, corners, normal) || is_kin(point, t)) {
            return;
        }
        const auto twin = std::ranges::find_if(
            faces_, [&](const Face& other) { return other.proximity.normal.dot(normal) > 0.99; });
        const bool has_twin = twin != faces_.end();
        if (has_twin && twin->miss < 0.01 * range_.margin &&
            twin->proximity.gap < height + range_.margin)
            return;
        const Crossing<1> crossing(a_, {point}, b_, corners, normal);
        if (!crossing.is_sound()) return;
        const double miss = crossing.miss();
        if (miss > range_.margin || (has_twin && miss > twin->miss)) return;

        const bool leads = has_twin ? twin->leads : dip(point, normal) < kSteepestDip;
        const double doubt =
            4.0 * (miss + (leads ? 0.0 : range_.margin)) + std::max(-height, 0.25 * height);
        Face& own = has_twin ? *twin : faces_.emplace_back();
        own = {crossing.proximity(), miss, leads, doubt};
        own.proximity.features = {.first = point};
    }

    // A point near a corner of the other surface is near several of its faces. It belongs to the
    // one that it is least deep in, and that it leads towards: a box that stands flush on another
    // must not catch on the other's sides. In a valley it has further walls.
    void choose_faces() {
        std::ranges::sort(faces_, {}, &Face::doubt);

        const std::size_t before = found_.size();
        for (Face& face : faces_) {
            Proximity& own = face.proximity;
            const bool is_best = &face == faces_.data();
            const bool hits = face.miss < kNearMiss * range_.margin + 0.5 * std::max(0.0, -own.gap);
            if (!hits || own.end_gap > ahead_) continue;
            const auto is_same_wall = [&](const Proximity& other) {
                return other.normal.dot(own.normal) > kSameWall;
            };
            own.is_sure = is_best && face.leads;
            own.is_second_wall = found_.size() > before;
            if (is_best || (face.leads && own.gap > -0.1 * range_.margin &&
                            std::ranges::none_of(std::span(found_).subspan(before), is_same_wall)))
                found_.push_back(own);
        }
        faces_.clear();
    }

    void try_sharp_edge(const CollisionMesh::Edge& edge, std::span<const int> near) {
        const Bounds box = a_.bounds_of(edge.points) + there_;
        const Vec4 normal = outward(edge).normalized();
        const bool takes_flat = edge.sharpness == CollisionMesh::kKeen && b_.mesh.is_soft;
        for (const int other : near) {
            if (!b_.bounds_of_node(other).meets(box)) continue;
            // A keen ridge may be under a leaf that looks the other way.
            CollisionMesh::Sharpness least =
                takes_flat ? CollisionMesh::kFlat : CollisionMesh::kBent;
            if (!b_.faces(other, normal, facing_cosine())) least = CollisionMesh::kKeen;
            for (const CollisionMesh::Ridge& ridge : b_.mesh.ridges[other]) {
                if (ridge.sharpness < least) break;
                if (b_.bounds_of(ridge.points).meets(box)) try_pair(edge, ridge);
            }
        }
    }

    void try_flat_edges(int leaf, std::span<const CollisionMesh::Edge> edges,
                        std::span<const int> near) {
        const Bounds own = a_.bounds_of_node(leaf) + there_;
        const float cosine = facing_cosine();
        for (const int other : near) {
            for (const CollisionMesh::Ridge& ridge : b_.mesh.ridges[other]) {
                if (ridge.sharpness != CollisionMesh::kKeen) break;
                const Bounds box = b_.bounds_of(ridge.points);
                if (!box.meets(own)) continue;
                const Vec4 middle = b_.normals.col(ridge.sides[0]) + b_.normals.col(ridge.sides[1]);
                if (!a_.faces(leaf, middle.normalized(), cosine)) continue;
                for (const CollisionMesh::Edge& edge : edges) {
                    if (box.meets(a_.bounds_of(edge.points) + there_) && straddles(edge, ridge))
                        try_pair(edge, ridge);
                }
            }
        }
    }

    /// Whether a flat edge lies across a keen ridge, and not just its end, which has a
    /// proximity of its own. It then goes from behind one of the ridge's sides to in front of it.
    bool straddles(const CollisionMesh::Edge& edge, const CollisionMesh::Ridge& ridge) const {
        if (b_.solid.is_sheet()) return true;
        const Vec4 from = a_.start.col(edge.points[0]) - b_.start.col(ridge.points[0]);
        const Vec4 to = a_.start.col(edge.points[1]) - b_.start.col(ridge.points[0]);
        const double hair = 0.5 * kNearMiss * range_.margin;
        return std::ranges::any_of(ridge.sides, [&](int side) {
            const double a = b_.normals.col(side).dot(from);
            const double b = b_.normals.col(side).dot(to);
            return std::min(a, b) < -hair && std::max(a, b) > hair;
        });
    }

    Vec4 outward(const CollisionMesh::Edge& edge) const {
        return a_.area_normals.col(edge.points[0]).normalized() +
               a_.area_normals.col(edge.points[1]).normalized();
    }

    /// Whether an edge stays well to one side of the plane of one of a solid ridge's sides.
    bool clears(const CollisionMesh::Edge& edge, const CollisionMesh::Ridge& ridge,
                const Vec4& normal) const {
        if (b_.solid.is_sheet()) return false;
        const double base = normal.dot(b_.start.col(ridge.points[0]));
        const double from = normal.dot(a_.start.col(edge.points[0])) - base;
        const double to = normal.dot(a_.start.col(edge.points[1])) - base;
        const auto is_clear = [&](double sign, double room) {
            return std::min(sign * from, sign * to) > room &&
                   sign * from > room + approach(edge.points[0], ridge.points, sign * normal) &&
                   sign * to > room + approach(edge.points[1], ridge.points, sign * normal);
        };
        return is_clear(1.0, ahead_) || is_clear(-1.0, range_.depth);
    }

    // The true normal is at right angles to both. It counts if it lies between the normals of the
    // ridge's sides. It is wild where the two are nearly parallel, as when boxes are stacked, and a
    // side's normal then serves better.
    void try_pair(const CollisionMesh::Edge& edge, const CollisionMesh::Ridge& ridge) {
        const Vec4 left = b_.normals.col(ridge.sides[0]);
        const Vec4 right = b_.normals.col(ridge.sides[1]);
        if (clears(edge, ridge, left) || clears(edge, ridge, right)) return;

        if (a_.solid.is_sheet() && is_kin(edge.points[0], ridge.sides[0])) return;

        const Vec4 along = edge_matrix(a_.start, edge.points);
        const auto spans = edge_matrix(b_.start, ridge.points);
        Vec4 normal = cross(along, spans.col(0), spans.col(1));
        if (normal.squaredNorm() <
            1e-8 * along.squaredNorm() * spans.col(0).squaredNorm() * spans.col(1).squaredNorm()) {
            return;
        }
        normal.normalize();
        if (normal.dot(left + right) < 0.0) normal = -normal;

        best_.reset();
        least_dip_ = kSteepestDip;
        const double spread = left.dot(right);
        const bool is_rim = ridge.sides[0] == ridge.sides[1];
        if (is_rim || std::min(normal.dot(left), normal.dot(right)) >= spread)
            try_normal(edge, ridge, normal);
        try_normal(edge, ridge, left);
        if (spread < 0.99) try_normal(edge, ridge, right);
        if (!best_ || is_kin(edge.points[0], ridge.sides[0]) ||
            is_kin(edge.points[1], ridge.sides[1]))
            return;
        best_->features = {0, static_cast<int>(&edge - a_.mesh.edges.items.data()),
                           static_cast<int>(&ridge - b_.mesh.ridges.items.data())};
        best_->is_sure = false;
        found_.push_back(*best_);
    }

    void try_normal(const CollisionMesh::Edge& edge, const CollisionMesh::Ridge& ridge,
                    Vec4 normal) {
        const Vec4 along = edge_matrix(a_.start, edge.points);
        if (least_dip_ < 0.02 ||
            std::pow(normal.dot(along), 2) >= least_dip_ * least_dip_ * along.squaredNorm()) {
            return;
        }
        const int end = edge.points[0];
        normal = facing(normal, end, normal.dot(a_.start.col(end) - b_.start.col(ridge.points[0])));
        if (!a_.solid.is_sheet() && normal.dot(a_.area_normals.col(end)) >= 0.0) return;

        const Crossing<2> crossing(a_, edge.points, b_, ridge.points, normal);
        if (!crossing.is_sound() || crossing.least_weight() < -0.01) return;
        const Proximity proximity = crossing.proximity();
        if (proximity.gap < -range_.depth || proximity.end_gap > ahead_) return;
        const double steepest = std::max(std::abs(normal.dot(along.normalized())),
                                         dip(main_vertex({proximity.sides[0]}), normal));
        if (steepest >= least_dip_) return;
        least_dip_ = steepest;
        best_ = proximity;
    }

    const SweptMesh& a_;
    const SweptMesh& b_;
    SearchRange range_;
    bool is_self_;
    double ahead_;  ///< the widest gap that can close
    Bounds there_;  ///< takes a box of the first side to all that it may reach of the second
    std::vector<Proximity> found_;

    std::vector<int> near_;          ///< the second side's leaves that are near one of the first's
    std::vector<Face> faces_;        ///< for one point: the best for each normal
    std::optional<Proximity> best_;  ///< for one edge and triangle
    double least_dip_ = 0.0;
};

}  // namespace

std::vector<Proximity> find_proximities(const SweptMesh& first, const SweptMesh& second,
                                        SearchRange range) {
    return MeshSearch(first, second, range).run();
}

std::vector<Proximity> find_round_strays(const SweptMesh& first, const SweptMesh& second,
                                         SearchRange range) {
    return MeshSearch(first, second, range).run_round_strays();
}

std::vector<Proximity> find_again(const SweptMesh& first, const SweptMesh& second,
                                  SearchRange range, std::span<const Features> pushed) {
    return MeshSearch(first, second, range).run(pushed);
}

}  // namespace choron
