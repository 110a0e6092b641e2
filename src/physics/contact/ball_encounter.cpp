#include <algorithm>
#include <cmath>
#include <optional>

#include "geometry/nearest_point.h"
#include "physics/contact/encounter.h"

namespace choron {
namespace {

/// A ball's encounters with one surface have normals that differ by a smaller cosine than this.
constexpr double kSameDent = 0.97;

/// Finds where a ball first touches a convex thing, by going on each time as far as it surely can.
/// `seen_from(t)` gives the encounter that has the normal of the moment t.
template <class Look>
std::optional<Encounter> close_in(const Look& seen_from, double margin) {
    double moment = 0.0;
    Encounter encounter = seen_from(moment);
    for (int i = 0; i < 6 && encounter.end_gap < std::min(0.0, encounter.gap); ++i) {
        const double closing = encounter.gap - encounter.end_gap;
        const double next = encounter.gap / closing;
        if ((next - moment) * closing < 0.01 * margin) break;
        moment = next;
        encounter = seen_from(moment);
    }
    return encounter.end_gap <= margin ? std::optional(encounter) : std::nullopt;
}

Encounter ball_against(const SweptBall& ball, const Vec4& point, const Vec4& shift,
                       const Vec4& normal) {
    const double gap = normal.dot(ball.centre - point) - ball.radius;
    return {.normal = normal, .gap = gap, .end_gap = gap + normal.dot(ball.shift - shift)};
}

Encounter ball_against(const SweptBall& ball, const SweptHull& hull, int t, double moment,
                       bool is_inside) {
    const Tetrahedron& corners = hull.hull.tetrahedra[t];
    const Mat4 start = hull.start(Eigen::all, corners);
    const Mat4 shift = hull.shift(Eigen::all, corners);
    const Vec4 centre = ball.centre + moment * ball.shift;
    const Mat4 now = start + moment * shift;
    const Vec4 weights = nearest_weights(now, centre);
    const Vec4 arm = centre - now * weights;
    const Vec4 normal = is_inside || arm.isZero(0.0) ? hull.normals.col(t) : arm.normalized();
    Encounter encounter = ball_against(ball, start * weights, shift * weights, normal);
    if (is_inside) encounter.end_gap = encounter.gap = -arm.norm() - ball.radius;
    for (int i = 0; i < 4; ++i) encounter.sides[1][i] = {corners[i], weights[i]};
    encounter.features = {main_vertex({encounter.sides[1]}), Features::kSurface};
    return encounter;
}

/// For a ball whose centre is inside: the shortest way out.
Encounter way_out(const SweptBall& ball, const SweptHull& hull) {
    Encounter best = ball_against(ball, hull, 0, 0.0, true);
    for (int t = 1; t < hull.normals.cols(); ++t) {
        const Encounter other = ball_against(ball, hull, t, 0.0, true);
        if (other.gap > best.gap) best = other;
    }
    return best;
}

}  // namespace

// What lies behind the tangent plane of a nearer encounter is left out, or the ball would trip over
// the seams of a flat face.
std::vector<Encounter> find_encounters(const SweptBall& first, const SweptHull& second,
                                       double margin) {
    if (!second.solid.is_sheet() && second.winding(first.centre) > 0)
        return {way_out(first, second)};

    const Vec4 centre = first.centre - second.origin;
    const Vec4 travel = first.shift - second.drift;
    const double reach = first.radius + margin;
    std::vector<Encounter> near;
    second.for_each_meeting(Bounds::of(centre, centre + travel).grown(reach), [&](int t) {
        const Tetrahedron& corners = second.hull.tetrahedra[t];
        const Bounds box = second.bounds_of(corners);
        const Box room{box.min.cast<double>(), box.max.cast<double>()};
        const double height =
            second.normals.col(t).dot(first.centre - second.start.col(corners[0]));
        if (room.distance(centre) > reach + travel.norm() ||
            (height < 0.0 && !second.solid.is_sheet())) {
            return;
        }
        const auto seen_from = [&](double moment) {
            return ball_against(first, second, t, moment, false);
        };
        if (const auto encounter = close_in(seen_from, margin)) near.push_back(*encounter);
    });

    const auto place_of = [&](const Encounter& own) {
        return BlendView{own.sides[1]}.at(second.start);
    };
    const auto distance_of = [&](const Encounter& own) {
        return (place_of(own) - first.centre).norm();
    };
    std::ranges::sort(near, {}, distance_of);
    std::vector<Encounter> found;
    for (const Encounter& own : near) {
        const auto shields = [&](const Encounter& other) {
            return other.normal.dot(place_of(own) - place_of(other)) < 0.01 * margin ||
                   other.normal.dot(own.normal) > kSameDent;
        };
        if (std::ranges::none_of(found, shields)) found.push_back(own);
    }
    return found;
}

std::vector<Encounter> find_encounters(const SweptBall& first, const SweptBall& second,
                                       double margin) {
    const auto seen_from = [&](double moment) {
        const Vec4 apart = first.centre - second.centre + moment * (first.shift - second.shift);
        const Vec4 normal = apart.isZero(0.0) ? Vec4::UnitY() : apart.normalized();
        return ball_against(first, second.centre + second.radius * normal, second.shift, normal);
    };
    if (const auto encounter = close_in(seen_from, margin)) return {*encounter};
    return {};
}

std::vector<Encounter> find_encounters(const SweptBall& first, const Hyperplane& start,
                                       const Hyperplane& end, double margin) {
    const double end_gap = end.signed_distance(first.centre + first.shift) - first.radius;
    if (end_gap > margin) return {};
    return {{.normal = end.normal,
             .gap = start.signed_distance(first.centre) - first.radius,
             .end_gap = end_gap}};
}

}  // namespace choron
