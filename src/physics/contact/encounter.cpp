#include "physics/contact/encounter.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "geometry/coarsening.h"
#include "physics/contact/crossing.h"

namespace choron {
namespace {

/// A point leads its surface if no edge from it dips towards the other by more than this sine.
constexpr double kSteepestDip = 0.65;

/// Surfaces face each other if the cosine of their normals is less than this. A keen corner's
/// normal says less about where it can strike, and a sheet has folded sooner still.
constexpr float kFacing = -0.35F;
constexpr float kKeenFacing = -0.08F;
constexpr float kFolded = 0.3F;
constexpr float kAnyCosine = 5.0F;

/// Within one piece, edges are tried only between leaves that face each other more squarely.
constexpr float kLeavesFacing = -0.55F;

/// A point that passes a tetrahedron by less than this part of the margin is taken to hit it.
constexpr double kNearMiss = 0.1;

/// Normals with a larger cosine than this belong to the same wall.
constexpr double kSameWall = 0.85;

class HullSearch {
public:
    HullSearch(const Seeker& first, const Seeker& second, Reach reach)
        : first_(first),
          second_(second),
          a_(first.swept),
          b_(second.swept),
          reach_(reach),
          is_self_(&a_ == &b_),
          there_(a_.offset_to(b_).grown(std::max(reach.margin, reach.depth))) {}

    std::vector<Encounter> run(std::span<const Touch> touches) {
        const auto& edges = a_.hull.edges.items;
        const auto& ridges = b_.hull.ridges.items;
        std::optional<Features> last;
        for (const Touch& touch : touches) {
            const auto [own, other] = touch.features;
            if (own < 0 || std::exchange(last, touch.features) == touch.features) continue;
            if (other == Features::kSurface && own < a_.start.cols()) {
                try_point(own);
            } else if (other >= 0 && own < std::ssize(edges) && other < std::ssize(ridges)) {
                try_pair(edges[own], ridges[other]);
            }
        }
        return std::move(found_);
    }

    std::vector<Encounter> run() {
        const bool is_crowded = a_.hull.is_crowded || b_.hull.is_crowded;
        if (!is_crowded) pair_leaves();
        if (is_self_ || is_crowded) {
            for (const Hull::Probe& probe : a_.hull.probes.items) try_point(probe.point);
        }
        for_each_inner_point([&](int point) { try_point(point); });
        return std::move(found_);
    }

    std::vector<Encounter> run_round_strays() {
        if (!a_.hull.is_crowded && !b_.hull.is_crowded) return run();
        const auto try_if_new = [&](int point) {
            if (a_.is_stray(point) || b_.has_stray_in(a_.bounds_of(point) + there_))
                try_point(point);
        };
        for (const Hull::Probe& probe : a_.hull.probes.items) try_if_new(probe.point);
        for_each_inner_point(try_if_new);
        return std::move(found_);
    }

private:
    /// A hard blow could push these out through the surface.
    template <class Visit>
    void for_each_inner_point(const Visit& visit) const {
        if (!first_.is_soft || is_self_) return;
        for (int point = a_.solid.surface.points.size(); point < a_.start.cols(); ++point)
            visit(point);
    }

    void pair_leaves() {
        const double room = std::max(reach_.margin, reach_.depth);
        const float cosine = is_self_ ? kLeavesFacing : kAnyCosine;
        for (int node = 0; node < std::ssize(a_.hull.nodes); ++node) {
            if (a_.hull.nodes[node].second_child != 0) continue;
            a_.find_near_leaves(node, b_, room, cosine, near_);
            if (near_.empty()) continue;
            try_edges(node, near_);
            if (!is_self_) {
                try_probes(node);
                continue;
            }
            for (const int other : near_) try_edges(other, {&node, 1});
        }
    }

    struct Candidate {
        Encounter encounter;
        double miss;
        bool leads;
        double doubt;
    };

    /// A sheet faces both ways, so there normals only tell a fold from a point's own neighbourhood.
    float facing_cosine() const {
        if (a_.solid.is_sheet() || b_.solid.is_sheet()) return is_self_ ? kFolded : kAnyCosine;
        return a_.hull.nodes.front().is_keen ? kKeenFacing : kFacing;
    }

    void try_probes(int leaf) {
        for (const auto [point, is_corner] : a_.hull.probes[leaf]) {
            if (!is_corner && !first_.is_soft) continue;
            const Bounds box = a_.bounds_of(point) + there_;
            const auto visit = [&, own = point](int t) { add_candidate(own, t); };
            for (const int other : near_) b_.for_each_meeting(other, box, visit);
            choose_candidates();
        }
    }

    void try_point(int point) {
        const Bounds box = a_.bounds_of(point) + there_;
        const auto visit = [&](int t) { add_candidate(point, t); };
        if (!is_self_) {
            b_.for_each_meeting(box, visit);
        } else if (point < a_.solid.surface.points.size()) {
            b_.for_each_facing(box, a_.area_normals.col(point).normalized(), facing_cosine(),
                               visit);
        }
        choose_candidates();
    }

    void try_edges(int leaf, std::span<const int> near) {
        const std::span<const Hull::Edge> edges = a_.hull.edges[leaf];
        const auto flat = std::ranges::find(edges, Hull::kFlat, &Hull::Edge::sharpness);
        std::for_each(edges.begin(), flat,
                      [&](const Hull::Edge& edge) { try_sharp_edge(edge, near); });
        if (first_.is_soft && flat != edges.end()) try_flat_edges(leaf, {flat, edges.end()}, near);
    }

    /// The sine by which the steepest edge from a point of the first side runs against the normal.
    double dip(int point, const Vec4& normal) const {
        if (point >= a_.solid.surface.points.size()) return 1.0;
        double steepest = 0.0;
        for (const int neighbour : a_.hull.neighbours[point]) {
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
        const Tetrahedron& corners = b_.hull.tetrahedra[t];
        const Points& rest = a_.solid.skin->rest.vertices;
        const Vec4 arm = rest.col(point) - centroid(rest, corners);
        if (a_.solid.is_sheet()) return arm.norm() < 2.0 * a_.solid.cell_size;
        if (arm.norm() > 2.0 * a_.solid.cell_size) return b_.is_crushed(t);
        if (std::ranges::count(corners, point) > 0) return true;
        const Vec4 normal = area_normal(rest, b_.hull.seeds[t]).normalized();
        const double roughness = 2.0 * thickness(rest, corners, normal) + 1e-6 * a_.hull.scale;
        return normal.dot(arm) < -roughness || b_.is_crushed(t);
    }

    /// A sheet has two faces. This turns its normal to the one that a point is on, or should be.
    Vec4 facing(const Vec4& normal, int point, double height) const {
        if (!b_.solid.is_sheet()) return normal;
        const bool goes_by_place = a_.solid.is_sheet() || std::abs(height) > reach_.depth;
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
        const double room = reach_.margin * aside.norm();
        for (int i = 0; i < 4; ++i) {
            const double clearance = aside.dot(arms.col(i));
            if (clearance <= room ||
                clearance + aside.dot(a_.shift.col(point) - b_.shift.col(corners[i])) <= room)
                return false;
        }
        return true;
    }

    void add_candidate(int point, int t) {
        const Tetrahedron& corners = b_.hull.tetrahedra[t];
        const Vec4 arm = a_.start.col(point) - b_.start.col(corners[0]);
        const Vec4 normal = facing(b_.normals.col(t), point, b_.normals.col(t).dot(arm));
        const double height = normal.dot(arm);
        if (height < -reach_.depth || height > reach_.margin + approach(point, corners, normal) ||
            passes_by(point, corners, normal) || is_kin(point, t)) {
            return;
        }
        const auto twin = std::ranges::find_if(candidates_, [&](const Candidate& other) {
            return other.encounter.normal.dot(normal) > 0.99;
        });
        const bool has_twin = twin != candidates_.end();
        if (has_twin && twin->miss < 0.01 * reach_.margin &&
            twin->encounter.gap < height + reach_.margin)
            return;
        const Crossing<1> crossing(a_, {point}, b_, corners, normal);
        if (!crossing.is_sound()) return;
        const double miss = crossing.miss();
        if (miss > reach_.margin || (has_twin && miss > twin->miss)) return;

        const bool leads = has_twin ? twin->leads : dip(point, normal) < kSteepestDip;
        const double doubt =
            4.0 * (miss + (leads ? 0.0 : reach_.margin)) + std::max(-height, 0.25 * height);
        Candidate& own = has_twin ? *twin : candidates_.emplace_back();
        own = {crossing.encounter(), miss, leads, doubt};
        own.encounter.features = {point, Features::kSurface};
    }

    // A point near a corner of the other surface is near several of its faces. It belongs to the
    // one that it is least deep in, and that it leads towards: a box that stands flush on another
    // must not catch on the other's sides. In a valley it has further walls.
    void choose_candidates() {
        std::ranges::sort(candidates_, {}, &Candidate::doubt);

        const std::size_t before = found_.size();
        for (Candidate& candidate : candidates_) {
            Encounter& own = candidate.encounter;
            const bool is_best = &candidate == candidates_.data();
            const bool hits =
                candidate.miss < kNearMiss * reach_.margin + 0.5 * std::max(0.0, -own.gap);
            if (!hits || own.end_gap > reach_.margin) continue;
            const auto is_same_wall = [&](const Encounter& other) {
                return other.normal.dot(own.normal) > kSameWall;
            };
            own.is_sure = is_best && candidate.leads;
            own.is_second_wall = found_.size() > before;
            if (is_best || (candidate.leads && own.gap > -0.1 * reach_.margin &&
                            std::ranges::none_of(std::span(found_).subspan(before), is_same_wall)))
                found_.push_back(own);
        }
        candidates_.clear();
    }

    void try_sharp_edge(const Hull::Edge& edge, std::span<const int> near) {
        const Bounds box = a_.bounds_of(edge.points) + there_;
        const Vec4 normal = outward(edge).normalized();
        const bool takes_flat = edge.sharpness == Hull::kKeen && second_.is_soft;
        for (const int other : near) {
            if (!b_.bounds_of_node(other).meets(box)) continue;
            // A keen ridge may be under a leaf that looks the other way.
            Hull::Sharpness least = takes_flat ? Hull::kFlat : Hull::kBent;
            if (!b_.faces(other, normal, facing_cosine())) least = Hull::kKeen;
            for (const Hull::Ridge& ridge : b_.hull.ridges[other]) {
                if (ridge.sharpness < least) break;
                if (b_.bounds_of(ridge.points).meets(box)) try_pair(edge, ridge);
            }
        }
    }

    void try_flat_edges(int leaf, std::span<const Hull::Edge> edges, std::span<const int> near) {
        const Bounds own = a_.bounds_of_node(leaf) + there_;
        const float cosine = facing_cosine();
        for (const int other : near) {
            for (const Hull::Ridge& ridge : b_.hull.ridges[other]) {
                if (ridge.sharpness != Hull::kKeen) break;
                const Bounds box = b_.bounds_of(ridge.points);
                if (!box.meets(own)) continue;
                const Vec4 middle = b_.normals.col(ridge.sides[0]) + b_.normals.col(ridge.sides[1]);
                if (!a_.faces(leaf, middle.normalized(), cosine)) continue;
                for (const Hull::Edge& edge : edges) {
                    if (box.meets(a_.bounds_of(edge.points) + there_) && straddles(edge, ridge))
                        try_pair(edge, ridge);
                }
            }
        }
    }

    /// Whether a flat edge lies across a keen ridge, and not just its end, which has an
    /// encounter of its own. It then goes from behind one of the ridge's sides to in front of it.
    bool straddles(const Hull::Edge& edge, const Hull::Ridge& ridge) const {
        if (b_.solid.is_sheet()) return true;
        const Vec4 from = a_.start.col(edge.points[0]) - b_.start.col(ridge.points[0]);
        const Vec4 to = a_.start.col(edge.points[1]) - b_.start.col(ridge.points[0]);
        const double hair = 0.5 * kNearMiss * reach_.margin;
        return std::ranges::any_of(ridge.sides, [&](int side) {
            const double a = b_.normals.col(side).dot(from);
            const double b = b_.normals.col(side).dot(to);
            return std::min(a, b) < -hair && std::max(a, b) > hair;
        });
    }

    Vec4 outward(const Hull::Edge& edge) const {
        return a_.area_normals.col(edge.points[0]).normalized() +
               a_.area_normals.col(edge.points[1]).normalized();
    }

    /// Whether an edge stays well to one side of the plane of one of a solid ridge's sides.
    bool clears(const Hull::Edge& edge, const Hull::Ridge& ridge, const Vec4& normal) const {
        if (b_.solid.is_sheet()) return false;
        const double base = normal.dot(b_.start.col(ridge.points[0]));
        const double from = normal.dot(a_.start.col(edge.points[0])) - base;
        const double to = normal.dot(a_.start.col(edge.points[1])) - base;
        const auto is_clear = [&](double sign, double room) {
            return std::min(sign * from, sign * to) > room &&
                   sign * from > room + approach(edge.points[0], ridge.points, sign * normal) &&
                   sign * to > room + approach(edge.points[1], ridge.points, sign * normal);
        };
        return is_clear(1.0, reach_.margin) || is_clear(-1.0, reach_.depth);
    }

    // The true normal is at right angles to both. It counts if it lies between the normals of the
    // ridge's sides. It is wild where the two are nearly parallel, as when boxes are stacked, and a
    // side's normal then serves better.
    void try_pair(const Hull::Edge& edge, const Hull::Ridge& ridge) {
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
        best_->features = {static_cast<int>(&edge - a_.hull.edges.items.data()),
                           static_cast<int>(&ridge - b_.hull.ridges.items.data())};
        best_->is_sure = false;
        found_.push_back(*best_);
    }

    void try_normal(const Hull::Edge& edge, const Hull::Ridge& ridge, Vec4 normal) {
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
        const Encounter encounter = crossing.encounter();
        if (encounter.gap < -reach_.depth || encounter.end_gap > reach_.margin) return;
        const double steepest = std::max(std::abs(normal.dot(along.normalized())),
                                         dip(main_vertex({encounter.sides[0]}), normal));
        if (steepest >= least_dip_) return;
        least_dip_ = steepest;
        best_ = encounter;
    }

    const Seeker& first_;
    const Seeker& second_;
    const SweptHull& a_;
    const SweptHull& b_;
    Reach reach_;
    bool is_self_;
    Bounds there_;  ///< takes a box of the first side to all that it may reach of the second
    std::vector<Encounter> found_;

    std::vector<int> near_;  ///< the second side's leaves that are near one of the first's
    std::vector<Candidate> candidates_;  ///< for one point: the best for each normal
    std::optional<Encounter> best_;      ///< for one edge and triangle
    double least_dip_ = 0.0;
};

}  // namespace

std::vector<Encounter> find_encounters(const Seeker& first, const Seeker& second, Reach reach) {
    return HullSearch(first, second, reach).run();
}

std::vector<Encounter> find_round_strays(const Seeker& first, const Seeker& second, Reach reach) {
    return HullSearch(first, second, reach).run_round_strays();
}

std::vector<Encounter> find_again(const Seeker& first, const Seeker& second, Reach reach,
                                  std::span<const Touch> touches) {
    return HullSearch(first, second, reach).run(touches);
}

std::vector<Encounter> find_encounters(const Seeker& first, const Hyperplane& start,
                                       const Hyperplane& end, double margin) {
    const SweptHull& swept = first.swept;
    std::vector<Encounter> found;
    const auto try_point = [&](int point) {
        const double end_gap = end.signed_distance(swept.start.col(point) + swept.shift.col(point));
        if (end_gap > margin) return;
        found.push_back({.normal = end.normal,
                         .gap = start.signed_distance(swept.start.col(point)),
                         .end_gap = end_gap,
                         .features = {point, Features::kSurface}});
        found.back().sides[0][0] = {point, 1.0};
    };
    if (first.is_soft) {
        for (int point = 0; point < swept.start.cols(); ++point) try_point(point);
    } else {
        std::ranges::for_each(swept.hull.corners, try_point);
    }
    return found;
}

}  // namespace choron
