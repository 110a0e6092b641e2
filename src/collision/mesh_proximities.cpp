// Which searches a pair of meshes needs.

#include <algorithm>
#include <limits>

#include "bodies/tolerances.h"
#include "collision/mesh_overlap.h"
#include "collision/mesh_pair.h"
#include "collision/separating_axis.h"

namespace choron {
namespace {

/// Pieces that rest on each other are searched in full only once in so many steps.
constexpr int kSearchInterval = 4;

/// So many points are a patch of a face. The bends of that set the hulls off from the surfaces.
constexpr int kPatchPoints = 6;

class ProximitySearch {
public:
    explicit ProximitySearch(const MeshPair& pair) : pair_(pair) {
        for (const CachedContact& old : pair.cached) depth_ = std::max(depth_, old.depth);
    }

    Proximities run() {
        if (pair_.has_ball()) {
            const int side = pair_.meshes[0] == nullptr ? 0 : 1;
            found_ = ball_proximities(side);
            for (Proximity& near : found_) near.features.side = side;
        } else if (!pair_.contact.has_collided && is_quiet()) {
            follow_contacts();
        } else {
            search();
        }
        return {std::move(found_), hull_overlap_};
    }

private:
    /// A rigid side's sweep leaves out its fall, and what forces will do to it. A soft one's has
    /// the fall, which it may turn out not to take.
    double lookahead() const {
        double rigid = 0.0;
        double soft = 0.0;
        for (const Collider* own : pair_.colliders) {
            if (!own->is_dynamic) continue;
            if (own->surface == nullptr) {
                rigid += own->margin;
            } else {
                soft = std::max(soft, own->stray);
            }
        }
        return std::max(rigid, 2.0 * soft - pair_.margin);
    }

    std::vector<Proximity> ball_proximities(int side) const {
        const Collider& own = *pair_.colliders[side];
        const Vec4 shift = own.shift - pair_.frame_shift - pair_.frame_turn * own.centre;
        const bool is_poke = own.id.body == ColliderId::kIndenter && pair_.contact.is_soft();
        const SweptBall ball{{pair_.frame.inverse() * own.centre, own.radius},
                             pair_.frame.rotation.transpose() * shift,
                             (is_poke ? kIndenterCore : 1.0) * own.radius};
        return find_proximities(ball, *pair_.meshes[1 - side], {pair_.margin, 0.0, lookahead()},
                                pair_.contact.slop());
    }

    /// It goes as deep as the last step is known to have left them in each other.
    SearchRange usual_range() const {
        return {.margin = pair_.margin,
                .depth = std::min(pair_.margin + depth_, 5.0 * pair_.margin),
                .lookahead = lookahead(),
                .is_repeat = pair_.contact.has_collided,
                .only_hollows = pair_.is_self() && !pair_.surface(0)->is_bent()};
    }

    /// Calls `find(own, other, range, side)` for each side that has its own features to try.
    template <class Find>
    void for_each_side(SearchRange range, const Find& find) {
        for (int side = 0; side < (pair_.is_self() ? 1 : 2); ++side) {
            const std::size_t before = found_.size();
            const SweptMesh& other = *pair_.meshes[1 - side];
            SearchRange own = range;
            if (pair_.contact.is_soft() && !pair_.is_self() && pair_.thickness == 0.0 &&
                other.mesh.is_convex())
                own.point_depth = kClearDepth * other.mesh.scale;
            find(*pair_.meshes[side], other, own, side);
            for (Proximity& near : std::span(found_).subspan(before)) near.features.side = side;
            if (range.axis) range.axis = -*range.axis;
        }
    }

    /// A soft face that is pressed further than this may bulge round the other's rim.
    double deepest_press() const {
        double deepest = std::numeric_limits<double>::infinity();
        for (const SweptMesh* own : pair_.meshes) {
            if (own->mesh.is_soft && !own->solid.is_affine())
                deepest = std::min(deepest, kDeepestPress * own->solid.cell_size);
        }
        return deepest;
    }

    /// How far their hulls may overlap before that could be a dent or a hollow.
    double trusted_overlap() const {
        double trusted = std::numeric_limits<double>::infinity();
        for (const SweptMesh* own : pair_.meshes) {
            if (!own->mesh.is_convex()) return pair_.margin;
            if (own->mesh.is_soft && !own->solid.is_affine())
                trusted = std::min(trusted, kDeepestDent * own->solid.cell_size);
        }
        return std::max(pair_.margin, trusted);
    }

    // Pieces that a hyperplane nearly separates need only the points near that, and the witnesses
    // of their hulls. Any others are searched all over, edges too.
    void search() {
        SearchRange range = usual_range();
        SeparatingAxis axis;
        if (pair_.contact.is_soft() && !pair_.is_self()) {
            axis = find_separating_axis(pair_.meshes, pair_.margin, range.ahead());
            const bool is_new = pair_.cached.empty() && pair_.contact.points.empty();
            if (axis.least_gap() > range.ahead() ||
                (axis.grazes && is_new && pair_.thickness == 0.0))
                return;
            if (pair_.thickness == 0.0 && -axis.gap < trusted_overlap()) {
                range.axis = axis.normal;
                range.depth = pair_.margin - std::min(0.0, axis.gap);
                hull_overlap_ = std::max(0.0, -axis.gap);
            }
        }
        for_each_side(range, [&](const auto& own, const auto& other, const auto& its, int) {
            search_points(own, other, its, found_);
        });
        const bool is_pressed = !range.axis || -axis.least_gap() > deepest_press();
        if (range.axis && !pair_.contact.has_collided) {
            follow_witnesses(range);
            if (!is_pressed) follow_edges(range);
        }
        const bool has_witness = range.axis && (is_explained(axis) || add_witnesses(axis, range));
        if (!has_witness || is_pressed) {
            std::erase_if(found_, [](const Proximity& near) { return near.features.second >= 0; });
            for_each_side(range, [&](const auto& own, const auto& other, const auto& its, int) {
                search_edges(own, other, its, found_);
            });
        }
        if (!range.axis) search_for_overlap();
    }

    /// Whether the contacts come about as near as the hulls do. If not, an edge must be nearer.
    bool is_explained(const SeparatingAxis& axis) const {
        double least = kGrazingOverlap * pair_.margin;
        for (const Proximity& near : found_) least = std::min(least, near.end_gap);
        const bool is_patch = std::ssize(found_) + std::ssize(pair_.contact.points) >= kPatchPoints;
        return least < axis.end_gap + (is_patch ? kWitnessTolerance : 0.1) * pair_.margin;
    }

    /// Returns false if the hulls are not the surfaces there.
    bool add_witnesses(const SeparatingAxis& axis, const SearchRange& range) {
        std::optional<Proximity> near =
            find_witnesses(pair_.meshes, axis, kWitnessTolerance * pair_.margin);
        if (!near) return false;
        if (std::min(near->gap, near->end_gap) > range.ahead()) return true;
        // It takes the place of an old one that is all but the same.
        const Vec4 place = EmbeddedView{near->sides[0]}.at(pair_.meshes[0]->start);
        near->features = {0, 0, Features::kWitness};
        const auto pass = [&](const Features& used) {
            if (used.second == Features::kWitness)
                near->features.first = std::max(near->features.first, used.first + 1);
        };
        for (const CachedContact& old : pair_.cached) pass(old.features);
        for (const ContactPoint& known : pair_.contact.points) pass(known.features);
        for (Proximity& old : found_) {
            if (old.features.second != Features::kWitness ||
                (EmbeddedView{old.sides[0]}.at(pair_.meshes[0]->start) - place).norm() >
                    2.0 * pair_.margin)
                continue;
            near->features = old.features;
            old = *near;
            return true;
        }
        found_.push_back(*near);
        return true;
    }

    void follow_edges(const SearchRange& range) {
        for_each_side(range, [&](const auto& own, const auto& other, const auto& its, int side) {
            search_edges(own, other, its, cached_features(side), found_);
        });
    }

    void follow_witnesses(const SearchRange& range) {
        for (const CachedContact& old : pair_.cached) {
            const Vec4 normal = pair_.to_search(old.normal, 0);
            if (old.features.second != Features::kWitness ||
                (range.axis && to_doubles(*range.axis).dot(normal) < kSameWall))
                continue;
            if (const auto near = follow_witness(pair_.meshes, pair_.frame.inverse() * old.position,
                                                 normal, range.room()))
                found_.emplace_back(*near).features = old.features;
        }
    }

    std::vector<Features> cached_features(int side) const {
        std::vector<Features> features;
        for (const CachedContact& old : pair_.cached) {
            if (old.features.side == side) features.push_back(old.features);
        }
        return features;
    }

    /// Tries only the features of the cached contacts.
    void follow_contacts() {
        if (pair_.cached.empty()) return;
        SearchRange range = usual_range();
        const Vec4 first = pair_.cached.front().normal;
        const auto is_alike = [&](const CachedContact& old) {
            return old.normal.dot(first) > kSameNormal;
        };
        if (!pair_.is_self() && pair_.thickness == 0.0 &&
            std::ranges::all_of(pair_.cached, is_alike))
            range.axis = to_floats(pair_.to_search(first, 0));
        for_each_side(range, [&](const auto& own, const auto& other, const auto& its, int side) {
            search_points(own, other, its, cached_features(side), found_);
        });
        follow_edges(range);
        follow_witnesses(range);
        if (!range.axis) search_for_overlap();
    }

    // While they are buried, nothing may bar their way out.
    void search_for_overlap() {
        const auto buried = std::ranges::find(pair_.cached, Features::kBuried,
                                              [](const auto& old) { return old.features.second; });
        if (buried != pair_.cached.end()) {
            std::erase_if(found_, [&](const Proximity& near) {
                return near.normal.dot(pair_.to_search(buried->normal, near.features.side)) <
                       kSameContact;
            });
        }
        const bool is_due =
            buried != pair_.cached.end() || depth_ > pair_.margin || beat() % kOverlapInterval == 0;
        if (pair_.contact.has_collided || !is_due) return;
        for (const Proximity& near : pair_.is_self()
                                         ? find_overlap(*pair_.meshes[0])
                                         : find_overlap(*pair_.meshes[0], *pair_.meshes[1])) {
            if (std::ranges::find(found_, near.features, &Proximity::features) == found_.end())
                found_.push_back(near);
        }
    }

    /// The pieces of a cut count in step, so their pairs are set off against each other.
    int beat() const {
        return pair_.contact.cache->beat % kOverlapInterval +
               pair_.contact.second->id.piece % kOverlapInterval;
    }

    /// Whether so little happens that the cached contacts will do for this step.
    bool is_quiet() const {
        if (beat() % kSearchInterval == 0) return false;
        const auto rests = [](const Collider* own) {
            return own->surface != nullptr && own->surface->piece().cache.still_steps > 0;
        };
        if (!pair_.is_self() && std::ranges::all_of(pair_.colliders, rests)) return true;
        if (pair_.cached.empty() || pair_.cached.front().features.second == Features::kTwin)
            return false;
        double speed = 0.0;
        for (const Collider* own : pair_.colliders) {
            speed += own->surface != nullptr ? own->surface->speed()
                                             : own->velocity.norm() + own->turn_rate * own->radius;
        }
        return kSearchInterval * speed * pair_.time_step <
               (pair_.contact.is_soft() ? pair_.margin : pair_.contact.slop());
    }

    const MeshPair& pair_;
    double depth_ = 0.0;  ///< by which the last step left them in each other
    std::vector<Proximity> found_;
    std::optional<double> hull_overlap_;
};

}  // namespace

Proximities find_proximities(const MeshPair& pair) {
    return ProximitySearch(pair).run();
}

}  // namespace choron
