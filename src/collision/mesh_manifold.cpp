#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "bodies/tolerances.h"
#include "collision/manifolds.h"
#include "collision/mesh_overlap.h"
#include "collision/reduction.h"

namespace choron {
namespace {

/// Pieces that rest on each other are searched in full only once in so many steps.
constexpr int kSearchInterval = 4;

/// The smaller of two lengths, unless that is a speck's.
double shared_length(double a, double b) {
    return std::max(std::min(a, b), 0.2 * std::max(a, b));
}

bool has_points(const Proximity::Side& side) {
    return std::ranges::any_of(side, [](const VertexWeight& term) { return term.weight != 0.0; });
}

/// Contact reduction for a soft surface, which has far more proximities than ways to move. Of those
/// that ride mostly on one vertex, another is kept only if it is deeper than those that have been.
class VertexReduction {
public:
    explicit VertexReduction(double lead) : lead_(lead) {}

    bool admits(double gap, const std::array<int, 2>& vertices, bool must) {
        bool is_deepest = must;
        for (const int side : {0, 1}) {
            if (vertices[side] < 0) continue;
            const auto known = to_beat_[side].find(vertices[side]);
            is_deepest |= known == to_beat_[side].end() || gap < known->second;
        }
        for (const int side : {0, 1}) {
            if (vertices[side] < 0 || !is_deepest) continue;
            double& own = to_beat_[side].try_emplace(vertices[side], gap).first->second;
            own = std::min(own, gap - lead_);
        }
        return is_deepest;
    }

private:
    double lead_;
    std::array<std::map<int, double>, 2> to_beat_;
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

/// One search of a pair that has a mesh. It is made in the rest frame of the larger mesh, if that
/// is rigid, so that only the smaller one has to be moved and refitted.
class MeshManifold {
public:
    MeshManifold(ContactPair& pair, double time_step)
        : pair_(pair),
          colliders_{pair.first, pair.second},
          time_step_(time_step),
          cached_(pair.cache->contacts_with(pair.second->id)),
          size_(shared(&Solid::size)),
          margin_(kMeshMargin * shared(&Solid::contact_scale)) {
        if (is_sheet(0) || is_sheet(1)) thickness_ = kSheetThickness * margin_;
        margin_ += thickness_;
        place_meshes();
        find_shelf();
    }

    void run() {
        if (meshes_[0] == nullptr || meshes_[1] == nullptr) {
            const int side = meshes_[0] == nullptr ? 0 : 1;
            return admit(side, ball_proximities(side));
        }
        if (pair_.is_soft() && cached_.empty() && pair_.points.empty() && !is_self() &&
            ((!pair_.has_collided && is_quiet()) ||
             meshes_[0]->stays_apart_from(*meshes_[1], margin_ + lookahead())))
            return;
        admit(0, mesh_proximities(0));
        if (!is_self()) admit(1, mesh_proximities(1));
        if (!pair_.is_soft()) reduce_by_normal(pair_.points, pair_.slop());
    }

private:
    bool is_self() const { return pair_.first == pair_.second; }
    bool is_sheet(int side) const { return colliders_[side]->type == Collider::kSheet; }
    SoftSurface* surface(int side) const { return colliders_[side]->surface; }

    /// The indenter has no solid.
    double shared(double Solid::* length) const {
        const double own = pair_.first->shape->solid().*length;
        const CollisionShape* other = pair_.second->shape;
        return other == nullptr ? own : shared_length(own, other->solid().*length);
    }

    void place_meshes() {
        const auto size_of = [&](int side) -> std::size_t {
            const Collider& own = *colliders_[side];
            return own.type == Collider::kBall ? 0 : own.shape->mesh().tetrahedra.size();
        };
        const int larger = size_of(1) > size_of(0) || pair_.first->type == Collider::kBall ? 1 : 0;
        if (surface(larger) == nullptr) {
            const Collider& host = *colliders_[larger];
            frame_ = {host.rotation, host.centre - host.rotation * host.shape->hull().centre};
            frame_turn_ = time_step_ * host.spin;
            frame_shift_ = host.shift - frame_turn_ * host.centre;
            meshes_[larger] = &host.shape->at_rest();
        } else {
            meshes_[larger] = &surface(larger)->swept();
        }

        const int smaller = 1 - larger;
        const Collider& guest = *colliders_[smaller];
        if (guest.type == Collider::kBall) return;
        if (guest.surface != nullptr && surface(larger) != nullptr) {
            meshes_[smaller] = &guest.surface->swept();
            return;
        }
        SweptMesh& placed = placed_.emplace(
            guest.surface != nullptr ? guest.surface->seen_from(frame_, frame_turn_, frame_shift_)
                                     : rigid_mesh(guest));
        placed.refit();
        meshes_[smaller] = &placed;
    }

    /// A soft piece that keeps above one facet of a polytope can touch it only along that facet's
    /// normal. So it slides over the seam between two flush slabs.
    void find_shelf() {
        const int side = surface(0) != nullptr ? 1 : 0;
        const Collider& host = *colliders_[side];
        if (!pair_.is_soft() || host.type != Collider::kConvex || !host.shape->hull().polytope ||
            is_sheet(1 - side))
            return;
        const SweptMesh& guest = *meshes_[1 - side];
        const double graze = kNearMiss * margin_;
        double best = -graze - 2.0 * colliders_[1 - side]->stray;
        const Vec4 shift = frame_.rotation.transpose() *
                           (host.shift_at(colliders_[1 - side]->centre) - frame_shift_ -
                            frame_turn_ * colliders_[1 - side]->centre);
        for (const Hyperplane& facet : host.shape->hull().polytope->facets) {
            const Vec4 normal = host.rotation * facet.normal;
            const Hyperplane plane =
                Hyperplane::through(host.centre + facet.offset * normal, normal);
            const Vec4 up = frame_.rotation.transpose() * normal;
            const double base = plane.offset - normal.dot(frame_ * Vec4(Vec4::Zero()));
            if (up.dot(guest.origin) < base) continue;
            const Eigen::RowVectorXd heights = (up.transpose() * guest.start).array() - base;
            const double lowest =
                (heights + up.transpose() * guest.shift).minCoeff() - up.dot(shift);
            if (heights.minCoeff() < -graze || lowest < best) continue;
            best = lowest;
            shelf_ = plane;
        }
    }

    void put_on_shelf(ContactPoint& point, const Hyperplane& shelf) const {
        const int soft = surface(0) != nullptr ? 0 : 1;
        const Vec4 normal = soft == 0 ? shelf.normal : Vec4(-shelf.normal);
        if (point.normal.dot(normal) > kSameContact) return;
        point.normal = normal;
        point.gap = std::max(0.0, shelf.signed_distance(point.positions[soft]));
        point.positions[1 - soft] = point.positions[soft];
        point.force.setZero();
    }

    SweptMesh rigid_mesh(const Collider& own) const {
        const CollisionMesh& mesh = own.shape->mesh();
        const Points arms = own.rotation * (mesh.rest.colwise() - own.shape->hull().centre);
        SweptMesh swept(mesh, arms.colwise() + own.centre,
                        (time_step_ * own.spin * arms).colwise() + own.shift, own.rotation);
        swept.change_frame(frame_, frame_turn_, frame_shift_);
        return swept;
    }

    /// A rigid side's sweep leaves out its fall, and what forces will do to it. A soft one's has
    /// the fall, which it may turn out not to take.
    double lookahead() const {
        double rigid = 0.0;
        double soft = 0.0;
        for (const Collider* own : colliders_) {
            if (!own->is_dynamic) continue;
            if (own->surface == nullptr) rigid += own->margin;
            if (own->surface != nullptr) soft = std::max(soft, own->stray);
        }
        return std::max(rigid, 2.0 * soft - margin_);
    }

    std::vector<Proximity> ball_proximities(int side) const {
        const Collider& own = *colliders_[side];
        const Vec4 shift = own.shift - frame_shift_ - frame_turn_ * own.centre;
        const bool is_poke = own.id.body == ColliderId::kIndenter && pair_.is_soft();
        const SweptBall ball{{frame_.inverse() * own.centre, own.radius},
                             frame_.rotation.transpose() * shift,
                             (is_poke ? kIndenterCore : 1.0) * own.radius};
        return find_proximities(ball, *meshes_[1 - side], {margin_, 0.0, lookahead()},
                                pair_.slop());
    }

    // The search goes as deep as the last step is known to have left them in each other. While they
    // are buried, nothing may bar their way out.
    std::vector<Proximity> mesh_proximities(int side) const {
        double depth = 0.0;
        std::optional<Vec4> way_out;
        std::vector<Features> pushed;
        for (const CachedContact& old : cached_) {
            if (old.features.second == Features::kBuried) way_out = to_search(old.normal, side);
            if (old.features.side == side) pushed.push_back(old.features);
            depth = std::max(depth, old.depth);
        }
        const SearchRange range{margin_, std::min(margin_ + depth, 5.0 * margin_), lookahead()};
        const SweptMesh& own = *meshes_[side];
        const SweptMesh& other = *meshes_[1 - side];
        std::vector<Proximity> found;
        if (pair_.has_collided) {
            found = find_round_strays(own, other, range);
        } else if (is_quiet()) {
            found = find_again(own, other, range, pushed);
        } else {
            found = find_proximities(own, other, range);
        }
        if (way_out) {
            std::erase_if(found, [&](const Proximity& near) {
                return near.normal.dot(*way_out) < kSameContact;
            });
        }

        const bool is_due = way_out || depth > margin_ || pair_.cache->beat % kOverlapInterval == 0;
        if (pair_.has_collided || !is_due || side != 0) return found;
        for (const Proximity& buried : is_self() ? find_overlap(own) : find_overlap(own, other)) {
            if (std::ranges::find(found, buried.features, &Proximity::features) == found.end())
                found.push_back(buried);
        }
        return found;
    }

    /// Whether so little happens that the contacts which pushed will do for this step.
    bool is_quiet() const {
        if (pair_.cache->beat % kSearchInterval == 0) return false;
        const auto rests = [](const Collider* own) {
            return own->surface != nullptr && own->surface->piece().cache.still_steps > 0;
        };
        if (!is_self() && std::ranges::all_of(colliders_, rests)) return true;
        if (cached_.empty() || cached_.front().features.second == Features::kTwin) return false;
        double speed = 0.0;
        for (const Collider* own : colliders_) {
            speed += own->surface != nullptr ? own->surface->speed()
                                             : own->velocity.norm() + own->turn_rate * own->radius;
        }
        return kSearchInterval * speed * time_step_ < (pair_.is_soft() ? margin_ : pair_.slop());
    }

    /// A normal of the pair, as one of a side's search; and back.
    Vec4 to_search(const Vec4& normal, int side) const {
        return (side == 0 ? 1.0 : -1.0) * (frame_.rotation.transpose() * normal);
    }
    Vec4 to_pair(const Vec4& normal, int side) const {
        return (side == 0 ? 1.0 : -1.0) * (frame_.rotation * normal);
    }

    /// Between sheets only the last contact says which side is the right one, so this may turn the
    /// proximity round.
    const CachedContact* last_contact(Proximity& near) const {
        if (near.features.second == Features::kBuried) return nullptr;
        for (const CachedContact& old :
             std::ranges::equal_range(cached_, near.features, {}, &CachedContact::features)) {
            const double cosine = to_search(old.normal, near.features.side).dot(near.normal);
            if (cosine > kSameContact) return &old;
            if (is_sheet(0) && is_sheet(1) && cosine < -kSameContact && near.gap < margin_) {
                near.normal *= -1.0;
                near.gap *= -1.0;
                near.end_gap *= -1.0;
                return &old;
            }
        }
        return nullptr;
    }

    int vertex_under(int side, const Proximity::Side& terms) const {
        if (!has_points(terms)) return -1;
        const int point = main_vertex({terms});
        if (surface(side) == nullptr) return point;
        return main_vertex(colliders_[side]->shape->solid().contact_point(point));
    }

    /// Makes points of the proximities that one side's search has found, unless they have some.
    void admit(int side, std::vector<Proximity> found) {
        std::multimap<Features, Vec4> known;
        for (const ContactPoint& old : pair_.points) {
            if (old.features.side == side) known.emplace(old.features, to_search(old.normal, side));
        }
        struct Entry {
            const Proximity* near;
            const CachedContact* last;
            bool is_known;
        };
        std::vector<Entry> entries;
        for (Proximity& near : found) {
            near.features.side = side;
            const CachedContact* last = last_contact(near);
            // An edge and a ridge can be deep in each other along a line that they never came by.
            if (last == nullptr && near.features.second >= 0 && near.gap < -margin_) continue;
            const auto [from, to] = known.equal_range(near.features);
            const auto is_same = [&](const auto& old) {
                return old.second.dot(near.normal) > 0.95;
            };
            entries.push_back({&near, last, std::any_of(from, to, is_same)});
        }
        std::ranges::sort(entries, {}, [](const Entry& entry) {
            return std::pair(entry.last == nullptr && !entry.is_known, entry.near->end_gap);
        });

        VertexReduction reduction(0.02 * margin_);
        for (const auto& [near, last, is_known] : entries) {
            const std::array vertices{vertex_under(side, near->sides[0]),
                                      vertex_under(1 - side, near->sides[1])};
            const bool must = last != nullptr || is_known || near->is_second_wall ||
                              near->features.second <= Features::kBuried || !pair_.is_soft();
            if (reduction.admits(near->end_gap, vertices, must) && !is_known) add(*near, last);
        }
    }

    /// Sets one side of a point to a blend of its mesh's points.
    void set_side(ContactPoint& point, int side, const Proximity::Side& terms) const {
        point.positions[side] = frame_ * EmbeddedView{terms}.at(meshes_[side]->start);
        if (surface(side) == nullptr) return;
        point.embedded[side].terms.reserve(5);
        for (const auto [index, share] : terms) {
            if (share != 0.0)
                mix_in(point.embedded[side], share,
                       colliders_[side]->shape->solid().contact_point(index));
        }
    }

    /// For a side that the search gave no point of: a ball's, or the host of a buried point.
    void complete_side(ContactPoint& point, int side) const {
        const Collider& own = *colliders_[side];
        point.positions[side] = point.positions[1 - side];
        if (own.type == Collider::kBall) {
            point.positions[side] =
                own.centre + (side == 0 ? -own.radius : own.radius) * point.normal;
        } else if (own.surface != nullptr) {
            const Vec4 place = frame_.inverse() * point.positions[side];
            int nearest = 0;
            (meshes_[side]->start.colwise() - place).colwise().squaredNorm().minCoeff(&nearest);
            set_side(point, side, {{{nearest, 1.0}}});
        }
    }

    Vec4 velocity_of(const ContactPoint& point, int side) const {
        return surface(side) != nullptr ? point.embedded[side].at(surface(side)->piece().v)
                                        : colliders_[side]->velocity_at(point.positions[side]);
    }

    bool yields(const ContactPoint& point, int side) const {
        return colliders_[side]->is_dynamic &&
               (surface(side) == nullptr ||
                !surface(side)->is_pinned({point.embedded[side].terms}));
    }

    /// How near they may be at the end of the step. Rigid pieces are moved apart by only a share of
    /// what is asked.
    double least_gap(const Proximity& near, double overlap) const {
        const double stride =
            kPartingRate * size_ * time_step_ / (pair_.is_soft() ? 1.0 : kSeparatedShare);
        if (near.features.second == Features::kBuried) return near.gap + stride;
        const double asked = (pair_.is_soft() ? kSoftSeparatedShare : 1.0) * overlap;
        const bool is_in_thickness = thickness_ > 0.0 && near.gap > -thickness_;
        return std::min(thickness_,
                        near.gap + (is_in_thickness ? 0.05 * thickness_ : std::min(stride, asked)));
    }

    /// A gap below zero may only be how two jagged surfaces look along its normal. Rigid solids are
    /// asked where the points really are. Otherwise only what was seen to arise is believed.
    double sure_overlap(const Proximity& near, const ContactPoint& point,
                        const CachedContact* last) const {
        const double overlap = std::max(0.0, -near.gap);
        if (!pair_.is_soft() && meshes_[0] != nullptr && meshes_[1] != nullptr &&
            thickness_ == 0.0) {
            if (overlap <= pair_.slop() || near.features.second == Features::kBuried)
                return overlap;
            const int seeker = near.features.side;
            const Vec4 middle =
                frame_.inverse() * Vec4((point.positions[0] + point.positions[1]) / 2.0);
            const double depth = std::min(depth_in(*meshes_[seeker], middle),
                                          depth_in(*meshes_[1 - seeker], middle));
            return std::min(overlap, 4.0 * depth);
        }
        if (near.is_sure) return overlap;
        const double speed = (velocity_of(point, 0) - velocity_of(point, 1)).norm();
        return std::min(overlap, 0.3 * time_step_ * speed + (last != nullptr ? last->depth : 0.0));
    }

    void add(const Proximity& near, const CachedContact* last) {
        // Sheets that lie in one hyperplane, as the lips of a cut do, are on no side of each other.
        if (is_sheet(0) && is_sheet(1) && last == nullptr && near.gap < 0.1 * thickness_) return;

        const int seeker = near.features.side;
        ContactPoint point{
            {Vec4::Zero(), Vec4::Zero()}, to_pair(near.normal, seeker), 0.0, near.features};
        for (const int side : {0, 1}) {
            if (has_points(near.sides[side ^ seeker]))
                set_side(point, side, near.sides[side ^ seeker]);
        }
        for (const int side : {0, 1}) {
            if (!has_points(near.sides[side ^ seeker])) complete_side(point, side);
        }
        if (!yields(point, 0) && !yields(point, 1)) return;
        if (is_self() && share_a_vertex({point.embedded[0].terms}, {point.embedded[1].terms}))
            return;

        const double overlap = sure_overlap(near, point, last);
        point.gap = near.gap - least_gap(near, overlap);
        point.overlap = overlap + std::min(0.0, point.gap);
        if (last != nullptr && pair_.is_soft()) point.force = last->force;
        if (shelf_) put_on_shelf(point, *shelf_);
        pair_.points.push_back(std::move(point));
    }

    ContactPair& pair_;
    std::array<const Collider*, 2> colliders_;
    double time_step_;
    std::span<const CachedContact> cached_;
    double size_;
    double margin_;
    double thickness_ = 0.0;  ///< the gap that a sheet keeps

    Frame frame_;  ///< of the search; its point x goes by frame_turn_ x + frame_shift_ in the step
    Mat4 frame_turn_ = Mat4::Zero();
    Vec4 frame_shift_ = Vec4::Zero();
    std::optional<Hyperplane> shelf_;
    std::optional<SweptMesh> placed_;
    std::array<const SweptMesh*, 2> meshes_{};  ///< null for a ball
};

}  // namespace

void add_mesh_manifold(ContactPair& pair, double time_step) {
    MeshManifold(pair, time_step).run();
}

}  // namespace choron
