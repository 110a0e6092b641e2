#include <algorithm>
#include <optional>
#include <utility>

#include "bodies/tolerances.h"
#include "collision/manifolds.h"
#include "collision/mesh_overlap.h"
#include "collision/mesh_pair.h"
#include "collision/reduction.h"

namespace choron {
namespace {

bool has_points(const Proximity::Side& side) {
    return std::ranges::any_of(side, [](const VertexWeight& term) { return term.weight != 0.0; });
}

/// Contact reduction for a soft surface, which has far more proximities than ways to move. Of those
/// in one zone, another is kept only if it is deeper than those that have been.
class ZoneReduction {
public:
    ZoneReduction(int zones, double lead)
        : lead_(lead), to_beat_(zones, std::numeric_limits<double>::infinity()) {}

    /// A side that has no zone gives -1.
    bool admits(double gap, const std::array<int, 2>& zones, bool is_forced) {
        const auto is_beaten = [&](int zone) { return zone >= 0 && gap < to_beat_[zone]; };
        if (!is_forced && std::ranges::none_of(zones, is_beaten)) return false;
        for (const int zone : zones) {
            if (zone >= 0) to_beat_[zone] = std::min(to_beat_[zone], gap - lead_);
        }
        return true;
    }

private:
    double lead_;
    std::vector<double> to_beat_;
};

/// Reduces each set of points that have much the same normal.
void reduce_by_normal(std::vector<ContactPoint>& points, double slop) {
    std::vector<ContactPoint> left = std::exchange(points, {});
    while (!left.empty()) {
        const Vec4 normal = std::ranges::min_element(left, {}, &ContactPoint::gap)->normal;
        const auto is_alike = [&](const ContactPoint& own) {
            return !(own.normal.dot(normal) < kSameNormal);
        };
        std::vector<Candidate> candidates;
        for (int i = 0; i < std::ssize(left); ++i) {
            if (is_alike(left[i]))
                candidates.push_back(
                    {.position = left[i].positions[0], .gap = left[i].gap, .index = i});
        }
        reduce(candidates, normal, slop);
        for (const Candidate& kept : candidates) points.push_back(left[kept.index]);
        if (std::erase_if(left, is_alike) == 0) break;
    }
}

/// Makes a pair's contact points of its proximities.
class MeshManifold {
public:
    MeshManifold(const MeshPair& pair, Proximities found) : pair_(pair), found_(std::move(found)) {}

    void run() {
        find_bearing_facet();
        admit();
        if (!pair_.contact.is_soft() && !pair_.has_ball())
            reduce_by_normal(pair_.contact.points, pair_.contact.slop());
    }

private:
    /// A soft piece that keeps above one facet of a polytope can touch it only along that facet's
    /// normal. So it slides over the seam between two flush slabs.
    void find_bearing_facet() {
        const int side = pair_.surface(0) != nullptr ? 1 : 0;
        const Collider& host = *pair_.colliders[side];
        if (!pair_.contact.is_soft() || host.type != Collider::kConvex ||
            !host.shape->hull().polytope || pair_.is_sheet(1 - side))
            return;
        const SweptMesh& guest = *pair_.meshes[1 - side];
        const double graze = kNearMiss * pair_.margin;
        double best = -graze - 2.0 * pair_.colliders[1 - side]->stray;
        const Vec4 shift = pair_.frame.rotation.transpose() *
                           (host.shift_at(pair_.colliders[1 - side]->centre) - pair_.frame_shift -
                            pair_.frame_turn * pair_.colliders[1 - side]->centre);
        for (const Hyperplane& facet : host.shape->hull().polytope->facets) {
            const Vec4 normal = host.rotation * facet.normal;
            const Hyperplane plane =
                Hyperplane::through(host.centre + facet.offset * normal, normal);
            const Vec4 up = pair_.frame.rotation.transpose() * normal;
            const double base = plane.offset - normal.dot(pair_.frame * Vec4(Vec4::Zero()));
            if (up.dot(guest.origin) < base) continue;
            const Eigen::RowVectorXd heights = (up.transpose() * guest.start).array() - base;
            const double lowest =
                (heights + up.transpose() * guest.shift).minCoeff() - up.dot(shift);
            if (heights.minCoeff() < -graze || lowest < best) continue;
            best = lowest;
            bearing_facet_ = plane;
        }
    }

    void align_with_facet(ContactPoint& point, const Hyperplane& facet) const {
        const int soft = pair_.surface(0) != nullptr ? 0 : 1;
        const Vec4 normal = soft == 0 ? facet.normal : Vec4(-facet.normal);
        if (point.normal.dot(normal) > kSameContact) return;
        point.normal = normal;
        point.gap = std::max(0.0, facet.signed_distance(point.positions[soft]));
        point.positions[1 - soft] = point.positions[soft];
        point.force.setZero();
        point.approach.setZero();
    }

    /// Between sheets only the last contact says which side is the right one, so this may turn the
    /// proximity round.
    const CachedContact* last_contact(Proximity& near) const {
        if (near.features.second == Features::kBuried) return nullptr;
        for (const CachedContact& old :
             std::ranges::equal_range(pair_.cached, near.features, {}, &CachedContact::features)) {
            const double cosine = pair_.to_search(old.normal, near.features.side).dot(near.normal);
            if (cosine > kSameContact) return &old;
            if (pair_.is_sheet(0) && pair_.is_sheet(1) && cosine < -kSameContact &&
                near.gap < pair_.margin) {
                near.normal *= -1.0;
                near.gap *= -1.0;
                near.end_gap *= -1.0;
                return &old;
            }
        }
        return nullptr;
    }

    /// The two sides' zones are numbered one after the other.
    int zone_count(int side) const {
        return pair_.meshes[side] == nullptr ? 0 : pair_.meshes[side]->mesh.zone_count;
    }

    int zone_of(int side, const Proximity::Side& terms) const {
        if (!has_points(terms)) return -1;
        return pair_.meshes[side]->mesh.zones[main_vertex({terms})] +
               (side == 1 && !pair_.is_self() ? zone_count(0) : 0);
    }

    /// Makes a contact point of each proximity that survives the reduction, and has none yet.
    void admit() {
        std::vector<std::pair<Features, Vec4>> known;
        known.reserve(pair_.contact.points.size());
        for (const ContactPoint& old : pair_.contact.points)
            known.emplace_back(old.features, pair_.to_search(old.normal, old.features.side));
        std::ranges::sort(known, {}, &std::pair<Features, Vec4>::first);

        struct Entry {
            bool is_new;
            double end_gap;
            const Proximity* near;
            const CachedContact* last;
            bool is_known;
        };
        std::vector<Entry> entries;
        entries.reserve(found_.all.size());
        for (Proximity& near : found_.all) {
            const CachedContact* last = last_contact(near);
            // An edge and a ridge can be deep in each other along a line that they never came by.
            if (last == nullptr && near.features.second >= 0 &&
                near.gap < -pair_.margin - found_.hull_overlap.value_or(0.0))
                continue;
            const bool is_known = std::ranges::any_of(
                std::ranges::equal_range(known, near.features, {},
                                         &std::pair<Features, Vec4>::first),
                [&](const auto& old) { return old.second.dot(near.normal) > 0.95; });
            entries.push_back({last == nullptr && !is_known, near.end_gap, &near, last, is_known});
        }
        std::ranges::sort(entries, {}, [](const Entry& entry) {
            return std::tie(entry.is_new, entry.end_gap, entry.near);
        });

        ZoneReduction reduction(zone_count(0) + zone_count(1), 0.02 * pair_.margin);
        pair_.contact.points.reserve(pair_.contact.points.size() + entries.size() / 2 + 4);
        for (const auto& [is_new, end_gap, near, last, is_known] : entries) {
            const int side = near->features.side;
            const bool is_on_soft = pair_.surface(1 - side) != nullptr;
            const std::array zones{zone_of(side, near->sides[0]),
                                   is_on_soft ? zone_of(1 - side, near->sides[1]) : -1};
            const bool is_forced = !is_new || near->is_second_wall ||
                                   near->features.second <= Features::kBuried ||
                                   !pair_.contact.is_soft();
            if (reduction.admits(end_gap, zones, is_forced) && !is_known) add(*near, last);
        }
    }

    /// Sets one side of a point to a weighted mean of its mesh's points.
    void set_side(ContactPoint& point, int side, const Proximity::Side& terms) const {
        point.positions[side] = pair_.frame * EmbeddedView{terms}.at(pair_.meshes[side]->start);
        if (pair_.surface(side) == nullptr) return;
        point.embedded[side].terms.reserve(10);
        for (const auto [index, share] : terms) {
            if (share != 0.0)
                mix_in(point.embedded[side], share, pair_.meshes[side]->mesh.embedding[index]);
        }
    }

    /// For a side that the search gave no point of: a ball's, or the host of a buried point.
    void complete_side(ContactPoint& point, int side) const {
        const Collider& own = *pair_.colliders[side];
        point.positions[side] = point.positions[1 - side];
        if (own.type == Collider::kBall) {
            point.positions[side] =
                own.centre + (side == 0 ? -own.radius : own.radius) * point.normal;
        } else if (own.surface != nullptr) {
            const Vec4 place = pair_.frame.inverse() * point.positions[side];
            int nearest = 0;
            (pair_.meshes[side]->start.colwise() - place)
                .colwise()
                .squaredNorm()
                .minCoeff(&nearest);
            set_side(point, side, {{{nearest, 1.0}}});
        }
    }

    Vec4 velocity_of(const ContactPoint& point, int side) const {
        return pair_.surface(side) != nullptr
                   ? point.embedded[side].at(pair_.surface(side)->piece().v())
                   : pair_.colliders[side]->velocity_at(point.positions[side]);
    }

    bool yields(const ContactPoint& point, int side) const {
        return pair_.colliders[side]->is_dynamic &&
               (pair_.surface(side) == nullptr ||
                !pair_.surface(side)->is_pinned({point.embedded[side].terms}));
    }

    /// How near they may be at the end of the step. Rigid pieces are moved apart by only a share of
    /// what is asked.
    double least_gap(const Proximity& near, double overlap) const {
        const double stride = kPartingRate * pair_.size * pair_.time_step /
                              (pair_.contact.is_soft() ? 1.0 : kSeparatedShare);
        if (near.features.second == Features::kBuried) return near.gap + stride;
        const double asked = (pair_.contact.is_soft() ? kSoftSeparatedShare : 1.0) * overlap;
        const bool is_in_thickness = pair_.thickness > 0.0 && near.gap > -pair_.thickness;
        return std::min(pair_.thickness, near.gap + (is_in_thickness ? 0.05 * pair_.thickness
                                                                     : std::min(stride, asked)));
    }

    /// A gap below zero may only be how two jagged surfaces look along its normal. So for rigid
    /// solids it is clamped by the true depth of the point, and for soft ones by the overlap of
    /// their hulls. Failing that, a doubtful one is clamped to the last step's depth plus 0.3 h
    /// times the relative speed.
    double clamped_overlap(const Proximity& near, const ContactPoint& point,
                           const CachedContact* last) const {
        const double overlap = std::max(0.0, -near.gap);
        if (!pair_.contact.is_soft() && !pair_.has_ball() && pair_.thickness == 0.0) {
            if (overlap <= pair_.contact.slop() || near.features.second == Features::kBuried)
                return overlap;
            const int seeker = near.features.side;
            const Vec4 middle =
                pair_.frame.inverse() * Vec4((point.positions[0] + point.positions[1]) / 2.0);
            const double depth = std::min(depth_in(*pair_.meshes[seeker], middle),
                                          depth_in(*pair_.meshes[1 - seeker], middle));
            return std::min(overlap, 4.0 * depth);
        }
        if (found_.hull_overlap) return std::min(overlap, *found_.hull_overlap);
        if (near.is_sure) return overlap;
        const double speed = (velocity_of(point, 0) - velocity_of(point, 1)).norm();
        return std::min(overlap,
                        0.3 * pair_.time_step * speed + (last != nullptr ? last->depth : 0.0));
    }

    void add(const Proximity& near, const CachedContact* last) {
        // Sheets that lie in one hyperplane, as the lips of a cut do, are on no side of each other.
        if (pair_.is_sheet(0) && pair_.is_sheet(1) && last == nullptr &&
            near.gap < 0.1 * pair_.thickness)
            return;

        const int seeker = near.features.side;
        ContactPoint point{
            {Vec4::Zero(), Vec4::Zero()}, pair_.to_pair(near.normal, seeker), 0.0, near.features};
        for (const int side : {0, 1}) {
            if (has_points(near.sides[side ^ seeker]))
                set_side(point, side, near.sides[side ^ seeker]);
        }
        for (const int side : {0, 1}) {
            if (!has_points(near.sides[side ^ seeker])) complete_side(point, side);
        }
        if (!yields(point, 0) && !yields(point, 1)) return;
        if (pair_.is_self() && share_a_vertex({point.embedded[0].terms}, {point.embedded[1].terms}))
            return;

        const double overlap = clamped_overlap(near, point, last);
        point.gap = near.gap - least_gap(near, overlap);
        point.overlap = overlap + std::min(0.0, point.gap);
        if (last != nullptr && pair_.contact.is_soft()) point.force = last->force;
        if (last == nullptr && pair_.contact.is_soft() && near.gap - near.end_gap > pair_.margin) {
            const Vec4 apart = point.positions[0] - point.positions[1];
            point.approach = apart - point.normal.dot(apart) * point.normal;
        }
        if (bearing_facet_) align_with_facet(point, *bearing_facet_);
        pair_.contact.points.push_back(std::move(point));
    }

    const MeshPair& pair_;
    Proximities found_;
    std::optional<Hyperplane> bearing_facet_;  ///< in the world's frame
};

}  // namespace

void add_mesh_manifold(ContactPair& pair, double time_step) {
    const MeshPair meshes(pair, time_step);
    if (Proximities found = find_proximities(meshes); !found.all.empty())
        MeshManifold(meshes, std::move(found)).run();
}

}  // namespace choron
