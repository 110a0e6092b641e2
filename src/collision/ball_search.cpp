#include <algorithm>
#include <cmath>

#include "collision/mesh_search.h"
#include "collision/sweep.h"
#include "geometry/nearest_point.h"

namespace choron {
namespace {

Proximity ball_against(const SweptBall& ball, const Vec4& point, const Vec4& shift,
                       const Vec4& normal) {
    const double gap = normal.dot(ball.centre - point) - ball.radius;
    return {.normal = normal, .gap = gap, .end_gap = gap + normal.dot(ball.shift - shift)};
}

Proximity ball_against(const SweptBall& ball, const SweptMesh& swept, int t, double moment,
                       bool is_inside) {
    const Tetrahedron& corners = swept.mesh.tetrahedra[t];
    const Mat4 start = swept.start(Eigen::all, corners);
    const Mat4 shift = swept.shift(Eigen::all, corners);
    const Vec4 centre = ball.centre + moment * ball.shift;
    const Mat4 now = start + moment * shift;
    const Vec4 weights = nearest_weights(now, centre);
    const Vec4 arm = centre - now * weights;
    const Vec4 normal = is_inside || arm.isZero(0.0) ? swept.normal(t) : arm.normalized();
    Proximity proximity = ball_against(ball, start * weights, shift * weights, normal);
    proximity.gap += ball.radius - ball.core;
    proximity.end_gap += ball.radius - ball.core;
    if (is_inside) proximity.end_gap = proximity.gap = -arm.norm() - ball.radius;
    for (int i = 0; i < 4; ++i) proximity.sides[1][i] = {corners[i], weights[i]};
    proximity.features = {0, main_vertex({proximity.sides[1]}), Features::kOfBall};
    return proximity;
}

/// For a ball whose centre is inside: the shortest way out.
Proximity way_out(const SweptBall& ball, const SweptMesh& swept) {
    Proximity best = ball_against(ball, swept, 0, 0.0, true);
    for (int t = 1; t < std::ssize(swept.normals); ++t) {
        const Proximity other = ball_against(ball, swept, t, 0.0, true);
        if (other.gap > best.gap) best = other;
    }
    return best;
}

/// A soft surface wraps round a ball, so each point is kept behind the tangent plane that faces it.
void add_dented_points(const SweptBall& ball, const SweptMesh& swept, double margin,
                       std::vector<Proximity>& found) {
    for (int point = 0; point < swept.start.cols(); ++point) {
        const Vec4 arm = ball.centre - swept.start.col(point);
        const Vec4 travel = ball.shift - swept.shift.col(point);
        const double nearest =
            std::clamp(-arm.dot(travel) / (travel.squaredNorm() + 1e-300), 0.0, 1.0);
        if ((arm + nearest * travel).norm() > ball.radius + margin || arm.isZero(0.0)) continue;
        Proximity& own = found.emplace_back(
            ball_against(ball, swept.start.col(point), swept.shift.col(point), arm.normalized()));
        own.sides[1][0] = {point, 1.0};
        own.features.first = point;
    }
}

}  // namespace

// What lies behind the tangent plane of a nearer proximity is left out, or the ball would trip over
// the seams of a flat face.
std::vector<Proximity> find_proximities(const SweptBall& first, const SweptMesh& second,
                                        const SearchRange& range, double slop) {
    const double margin = range.margin + range.lookahead;
    if (!second.solid.is_sheet() && second.winding(first.centre) > 0)
        return {way_out(first, second)};

    const Vec4 centre = first.centre - second.origin;
    const Vec4 travel = first.shift - second.drift;
    const double distance = first.core + margin;
    std::vector<Proximity> near;
    second.for_each_meeting(Bounds::of(centre, centre + travel).grown(distance), [&](int t) {
        const Tetrahedron& corners = second.mesh.tetrahedra[t];
        const Bounds box = second.bounds_of(corners);
        const Box room{to_doubles(box.min), to_doubles(box.max)};
        const double height = second.normal(t).dot(first.centre - second.start.col(corners[0]));
        if (room.distance(centre) > distance + travel.norm() ||
            (height < 0.0 && !second.solid.is_sheet())) {
            return;
        }
        const auto seen_from = [&](double moment) {
            return ball_against(first, second, t, moment, false);
        };
        const Proximity own = sweep(seen_from, slop);
        if (std::min(own.gap, own.end_gap) <= margin) near.push_back(own);
    });

    const auto place_of = [&](const Proximity& own) {
        return EmbeddedView{own.sides[1]}.at(second.start);
    };
    const auto distance_of = [&](const Proximity& own) {
        return (place_of(own) - first.centre).norm();
    };
    std::ranges::sort(near, {}, distance_of);
    std::vector<Proximity> found;
    for (const Proximity& own : near) {
        const auto shields = [&](const Proximity& other) {
            return other.normal.dot(place_of(own) - place_of(other)) < 0.01 * range.margin ||
                   other.normal.dot(own.normal) > kSameNormal;
        };
        if (std::ranges::none_of(found, shields)) found.push_back(own);
    }
    if (second.mesh.is_soft) add_dented_points(first, second, margin, found);
    return found;
}

}  // namespace choron
