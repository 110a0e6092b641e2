#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <numbers>

#include "collision/manifolds.h"
#include "collision/minkowski.h"
#include "collision/reduction.h"
#include "collision/sweep.h"

namespace choron {
namespace {

/// The section of a polytope by the plane that an edge and the normal span. Its point (t, g) lies g
/// below the edge's point t, so its lower side is the gap along the edge.
class GapPolygon {
public:
    GapPolygon(double enter, double leave, double low, double high) {
        corners_[0] = {enter, low};
        corners_[1] = {leave, low};
        corners_[2] = {leave, high};
        corners_[3] = {enter, high};
    }

    /// Keeps the part where from + t (to - from) - g slope <= 0. False if none is left.
    bool clip(double from, double to, double slope) {
        const auto height = [&](const Corner& c) { return from + c.t * (to - from) - c.g * slope; };
        Corners kept;
        int count = 0;
        Corner last = corners_[count_ - 1];
        double before = height(last);
        for (int i = 0; i < count_ && count + 2 <= kMostCorners; ++i) {
            const Corner next = corners_[i];
            const double now = height(next);
            if ((before > 0.0) != (now > 0.0)) {
                const double s = before / (before - now);
                kept[count++] = {last.t + s * (next.t - last.t), last.g + s * (next.g - last.g)};
            }
            if (now <= 0.0) kept[count++] = next;
            last = next;
            before = now;
        }
        std::copy_n(kept.begin(), count, corners_.begin());
        count_ = count;
        return count > 0;
    }

    /// Visits the corners of its lower side, which runs towards higher t.
    template <class Visit>
    void for_each_lower_corner(const Visit& visit) const {
        for (int i = 0, before = count_ - 1; i < count_; before = i++) {
            const Corner& own = corners_[i];
            if (own.t > corners_[before].t || corners_[i + 1 < count_ ? i + 1 : 0].t > own.t)
                visit(own.t, own.g);
        }
    }

private:
    struct Corner {
        double t;
        double g;
    };
    static constexpr int kMostCorners = 16;
    using Corners = std::array<Corner, kMostCorners>;

    Corners corners_;
    int count_ = 4;
};

/// Finds where one polytope's edges lie over another, and how high. With the other's edges under
/// the first, that gives every corner of the patch: in 4D a vertex against a facet, or an edge
/// against a ridge. All is in the frame of the polytope below.
class EdgeClipper {
public:
    /// `up` is the unit normal, and gaps are wanted from `low` to `high`.
    EdgeClipper(const ConvexPolytope& above, const Mat4& rotation, const Vec4& position,
                const ConvexPolytope& below, const Vec4& up, double low, double high)
        : above_(above),
          rotation_(rotation),
          position_(position),
          below_(below),
          up_(up),
          low_(low),
          high_(high) {
        for (std::size_t k = 0; k < below.facets.size(); ++k) {
            const double slope = below.facets[k].normal.dot(up);
            slopes_[k] = {slope, std::min(slope * low, slope * high),
                          std::max(slope * low, slope * high)};
        }
    }

    /// `top` is the height of the polytope below. It calls `visit(position, gap, features)`.
    template <class Visit>
    void run(double top, const Visit& visit) {
        const Vec4 own_up = rotation_.transpose() * up_;
        const double highest = top + high_ - up_.dot(position_);
        std::array<bool, ConvexPolytope::kMostVertices> is_near;
        for (int i = 0; i < above_.vertices.cols(); ++i)
            is_near[i] = own_up.dot(above_.vertices.col(i)) <= highest;
        for (int e = 0; e < std::ssize(above_.edges); ++e) {
            if (is_near[above_.edges[e][0]] || is_near[above_.edges[e][1]]) clip(e, visit);
        }
    }

private:
    /// A point at some gap is behind a facet if its height is at most `slope` times that gap.
    struct FacetSlope {
        double slope;
        double least;
        double most;
    };

    /// A vertex, its heights over the facets, and those that it is outside of at every gap, and at
    /// some.
    struct Outcode {
        std::array<double, 4> position;
        const double* heights;
        std::uint64_t always;
        std::uint64_t ever;
    };

    const Outcode& outcode(int vertex) {
        if (!has_outcode_[vertex]) find_outcode(vertex);
        return outcodes_[vertex];
    }

    void find_outcode(int vertex) {
        has_outcode_.set(vertex);
        const Vec4 x = rotation_ * above_.vertices.col(vertex) + position_;
        double* const heights = &heights_[vertex * below_.facets.size()];
        std::uint64_t always = 0;
        std::uint64_t ever = 0;
        for (std::size_t k = below_.facets.size(); k-- > 0;) {
            const double height = heights[k] = below_.facets[k].signed_distance(x);
            always = 2 * always + (height > slopes_[k].most ? 1 : 0);
            ever = 2 * ever + (height > slopes_[k].least ? 1 : 0);
        }
        outcodes_[vertex] = {{x[0], x[1], x[2], x[3]}, heights, always, ever};
    }

    // The edge is first clipped as a segment, which is enough for most.
    template <class Visit>
    void clip(int e, const Visit& visit) {
        const Simplex<2> ends = above_.edges[e];
        const Outcode& first = outcode(ends[0]);
        const Outcode& second = outcode(ends[1]);
        if ((first.always & second.always) != 0) return;
        const auto outside_share = [&](const Outcode& end, const Outcode& other) {
            double share = 0.0;
            for (std::uint64_t facets = end.always; facets != 0; facets &= facets - 1) {
                const int k = std::countr_zero(facets);
                share = std::max(share, (end.heights[k] - slopes_[k].most) /
                                            (end.heights[k] - other.heights[k]));
            }
            return share;
        };
        const double enter = outside_share(first, second);
        const double leave = 1.0 - outside_share(second, first);
        if (enter > leave) return;
        GapPolygon polygon(enter, leave, low_, high_);
        for (std::uint64_t facets = first.ever | second.ever; facets != 0; facets &= facets - 1) {
            const int k = std::countr_zero(facets);
            const double start = first.heights[k];
            const double rise = second.heights[k] - start;
            if (start + std::max(enter * rise, leave * rise) > slopes_[k].least &&
                !polygon.clip(start, second.heights[k], slopes_[k].slope))
                return;
        }
        const Vec4 from(first.position.data());
        const Vec4 to(second.position.data());
        polygon.for_each_lower_corner([&](double t, double gap) {
            if (gap > high_ - 1e-6 * (high_ - low_)) return;
            Features features{.first = e, .second = 0};
            if (t == 0.0 || t == 1.0) {
                features = {.first = ends[t == 0.0 ? 0 : 1]};
                if (is_visited_[features.first]) return;
                is_visited_.set(features.first);
            }
            visit(Vec4(from + t * (to - from)), gap, features);
        });
    }

    const ConvexPolytope& above_;
    const Mat4& rotation_;
    const Vec4& position_;
    const ConvexPolytope& below_;
    const Vec4& up_;
    double low_;
    double high_;
    std::array<FacetSlope, ConvexPolytope::kMostFacets> slopes_;
    std::array<double, std::size_t{ConvexPolytope::kMostVertices} * ConvexPolytope::kMostFacets>
        heights_;
    std::array<Outcode, ConvexPolytope::kMostVertices> outcodes_;
    std::bitset<ConvexPolytope::kMostVertices> has_outcode_;
    std::bitset<ConvexPolytope::kMostVertices> is_visited_;
};

/// How the smaller of two rigid colliders moves, as the larger sees it. Neighbours in a heap move
/// much alike, so this is far less than their own margins.
struct RelativeMotion {
    RelativeMotion(const Collider& a, const Collider& b)
        : shift(a.shift - b.shift_at(a.centre)),
          turn(a.turn - b.turn),
          slack(std::max(a.stray, b.stray) + kSpareMargin * slop_between(a, b) +
                std::min(2.0, b.turn.squaredNorm() / 4.0) * b.radius),
          margin(slack + std::min(2.0, turn.norm() / std::numbers::sqrt2) * a.radius) {}

    Vec4 shift;  ///< of its centre
    Mat4 turn;
    double slack;   ///< how far any point may go beyond what those say
    double margin;  ///< the same, beyond the shift alone
};

/// Two convex hulls, in the frame of the larger, B. The normal points from it to the smaller, A.
class ConvexPair {
public:
    ConvexPair(const Collider& a, const Collider& b, const RelativeMotion& motion)
        : a_(a.shape->hull()),
          b_(b.shape->hull()),
          rotation_(b.rotation.transpose() * a.rotation),
          position_(b.rotation.transpose() * (a.centre - b.centre)),
          shift_(b.rotation.transpose() * motion.shift),
          margin_(motion.margin),
          slop_(slop_between(a, b)) {}

    struct Plane {
        Vec4 normal;
        double gap;
        double end_gap;
        double time;      ///< at which it was found
        double distance;  ///< then
    };

    /// A pair that was active in the last step, and still touches, needs no sweep.
    Plane find_plane(bool was_active) const {
        Plane first = plane_at(0.0);
        if (was_active && first.gap < slop_) return first;
        return sweep([&](double time) { return time == 0.0 ? first : plane_at(time); }, slop_);
    }

    bool is_clear(const Plane& plane) const { return std::min(plane.gap, plane.end_gap) > margin_; }

    /// The points are on A, where it is at the time that is returned, and their gaps are from the
    /// start.
    double find_points(const Plane& plane, std::vector<Candidate>& found) const {
        // A blow can swing another corner round as fast as the first came.
        const double closing = plane.gap - plane.end_gap;
        const bool hits = plane.end_gap < -kGraze * slop_;
        const double time = !hits && closing > margin_ / 2.0 ? 1.0 : plane.time;
        const double distance = plane.distance - closing * (time - plane.time);
        const double high = margin_ + (hits ? 2.0 * closing * (1.0 - time) : 0.0);
        if (distance > high) return time;

        const Vec4& n = plane.normal;
        const Mat4 across = Mat4::Identity() - n * n.transpose();
        const Mat4 inset = rotation_ - kInset * across * rotation_;
        const Vec4 position = position_ + time * shift_;
        if (a_.polytope && b_.polytope) {
            clip_edges(*a_.polytope, *b_.polytope, inset, position, n, distance, high, found);
        } else {
            tilt_round(inset, position, n, high, found);
        }
        for (Candidate& own : found) own.gap += plane.gap - distance;
        return time;
    }

private:
    Vec4 lowest_of_a(const Mat4& map, const Vec4& direction) const {
        return map * a_.corners.support(-(map.transpose() * direction));
    }

    Plane plane_at(double time) const {
        const Vec4 position = position_ + time * shift_;
        const auto support = [&](const Vec4& n) {
            return SupportPair{position + lowest_of_a(rotation_, n), b_.corners.support(n)};
        };
        const auto plane_of = [&](const Separation& own) {
            const double opening = own.normal.dot(shift_);
            const double gap = own.distance - time * opening;
            return Plane{own.normal, gap, gap + opening, time, own.distance};
        };
        const auto suffices = [&](const Separation& own) {
            return own.distance > margin_ && is_clear(plane_of(own));
        };
        return plane_of(
            find_separation(support, -position, a_.radius + b_.radius, slop_, suffices));
    }

    void clip_edges(const ConvexPolytope& a, const ConvexPolytope& b, const Mat4& inset,
                    const Vec4& position, const Vec4& n, double distance, double high,
                    std::vector<Candidate>& found) const {
        const double low = distance - margin_ - slop_;
        const double top = n.dot(b_.corners.support(n));
        EdgeClipper(a, inset, position, b, n, low, high)
            .run(top, [&](const Vec4& x, double gap, Features features) {
                found.push_back({x, gap, features});
            });

        const Mat4 outset = (Mat4::Identity() - kInset * n * n.transpose()) / (1.0 - kInset);
        const Mat4 inverse = rotation_.transpose() * outset;
        const Vec4 origin = -(inverse * position);
        const Vec4 down = -(rotation_.transpose() * n);
        EdgeClipper(b, inverse, origin, a, down, low, high)
            .run(n.dot(position) - top - distance,
                 [&](const Vec4& x, double gap, Features features) {
                     features.side = 1;
                     found.push_back({inset * x + position + gap * n, gap, features});
                 });
    }

    // Shapes of many facets are too dear to clip. Shearing A along the normal makes the place of
    // the least gap move to the rim of the patch, so the rim is found by a ray for each of eight
    // shears.
    void tilt_round(const Mat4& inset, const Vec4& position, const Vec4& n, double high,
                    std::vector<Candidate>& found) const {
        const Mat4 frame = rotation_from_w_to(n);
        const double slope = std::min(0.5, 2.0 * high / a_.radius);
        const double size = a_.radius + b_.radius;
        for (int corner = 0; corner <= 8; ++corner) {
            Vec4 tilt = Vec4::Zero();
            for (int i = 0; i < 3 && corner < 8; ++i)
                tilt += ((corner >> i & 1) == 0 ? -slope : slope) * frame.col(i);
            const Mat4 sheared = inset + n * (tilt.transpose() * inset);
            const auto support = [&](const Vec4& way) {
                return SupportPair{position + lowest_of_a(sheared, way), b_.corners.support(way)};
            };
            const RayExit exit = cast_ray(support, -4.0 * size * n, n, 0.1 * size,
                                          [](const Separation&) { return false; });
            const Vec4 x = exit.points.first - tilt.dot(exit.points.first - position) * n;
            const double gap = n.dot(x - exit.points.second);
            if (exit.is_hit && gap <= high) found.push_back({x, gap, {.first = corner}});
        }
    }

    const ConvexHull& a_;
    const ConvexHull& b_;
    Mat4 rotation_;
    Vec4 position_;
    Vec4 shift_;
    double margin_;
    double slop_;
};

/// Whether an axis from b to a keeps them apart. That proves that no search would find a point, so
/// the cache that it comes from changes no result.
bool keeps_apart(const Vec4& axis, const Collider& a, const Collider& b,
                 const RelativeMotion& motion) {
    if (axis.isZero(0.0)) return false;
    const double gap = axis.dot(a.centre - b.centre) -
                       a.shape->hull().corners.height(-(a.rotation.transpose() * axis)) -
                       b.shape->hull().corners.height(b.rotation.transpose() * axis);
    return gap + std::min(0.0, axis.dot(motion.shift)) > motion.margin + slop_between(a, b);
}

/// Drops the points that stay clear even if a blow swings them round as fast as the nearest comes.
void keep_those_that_may_close(std::vector<Candidate>& candidates, const Vec4& swing,
                               double closing, const Vec4& centre, double slack) {
    double overshoot = 0.0;
    for (Candidate& own : candidates) {
        own.least_gap = own.gap + std::min(0.0, swing.dot(own.position - centre) - closing);
        overshoot = std::max(overshoot, std::min(own.gap, 0.0) - own.least_gap);
    }
    std::erase_if(candidates,
                  [&](const Candidate& own) { return own.least_gap > slack + 2.0 * overshoot; });
}

}  // namespace

bool hulls_stay_apart(const ContactPair& pair) {
    const Collider& a = *pair.first;
    const Collider& b = *pair.second;
    const auto support = [&](const Vec4& n) { return SupportPair{a.support(-n), b.support(n)}; };
    const double thickness = kMeshMargin * std::min(a.radius, b.radius);
    const double room =
        a.margin + b.margin +
        (a.type == Collider::kSheet || b.type == Collider::kSheet ? thickness : 0.0);
    const auto holds = [&](const Separation& own) {
        return own.distance + std::min(0.0, own.normal.dot(a.shift - b.shift)) > room;
    };
    return holds(find_separation(support, b.centre - a.centre, a.radius + b.radius, room, holds));
}

void add_convex_manifold(ContactPair& pair) {
    const bool is_first_smaller = pair.first->radius <= pair.second->radius;
    const Collider& a = is_first_smaller ? *pair.first : *pair.second;
    const Collider& b = is_first_smaller ? *pair.second : *pair.first;
    const RelativeMotion motion(a, b);
    const bool was_active = !pair.cache->contacts_with(pair.second->id).empty();
    if (!was_active && pair.axis != nullptr && keeps_apart(*pair.axis, a, b, motion)) return;

    const ConvexPair hulls(a, b, motion);
    const ConvexPair::Plane plane = hulls.find_plane(was_active);
    const Vec4 normal = b.rotation * plane.normal;
    if (pair.axis != nullptr) *pair.axis = normal;
    if (hulls.is_clear(plane)) return;

    thread_local std::vector<Candidate> candidates;
    candidates.clear();
    const double time = hulls.find_points(plane, candidates);
    const Vec4 travel = time * motion.shift;
    keep_those_that_may_close(
        candidates, b.rotation.transpose() * (motion.turn.transpose() * normal),
        plane.gap - plane.end_gap, b.rotation.transpose() * (a.centre + travel - b.centre),
        motion.slack);
    reduce(candidates, plane.normal, pair.slop());
    pair.points.reserve(candidates.size());
    for (const Candidate& kept : candidates) {
        const Vec4 place = b.centre + b.rotation * kept.position;
        const double height = kept.gap + normal.dot(travel);
        ContactPoint& point = pair.points.emplace_back(ContactPoint{
            {place - travel, place - height * normal}, normal, kept.gap, kept.features});
        if (is_first_smaller) continue;
        std::swap(point.positions[0], point.positions[1]);
        point.normal = -normal;
        point.features.side = 1 - point.features.side;
    }
}

}  // namespace choron
