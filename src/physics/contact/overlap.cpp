#include "physics/contact/overlap.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "geometry/nearest_point.h"

namespace choron {
namespace {

/// A point is buried if it is still inside when it is drawn back by this part of a hull's scale.
constexpr double kBuriedDepth = 0.1;

/// A surface of fewer tetrahedra than this is also tried at their centres, since two such can
/// cross with no point of one inside the other.
constexpr int kCoarseSurface = 600;

constexpr std::size_t kMostBuriedPoints = 48;

/// Visits blends of a hull's points, each with its share of the surface's area normal.
template <class Visit>
void for_each_sample(const SweptHull& own, const Visit& visit) {
    for (const Hull::Probe& probe : own.hull.probes.items)
        visit(std::array<BlendTerm, 4>{{{probe.point, 1.0}}}, own.area_normals.col(probe.point));
    if (own.hull.tetrahedra.size() >= kCoarseSurface) return;
    for (const Tetrahedron& t : own.hull.tetrahedra) {
        visit(std::array<BlendTerm, 4>{{{t[0], 0.25}, {t[1], 0.25}, {t[2], 0.25}, {t[3], 0.25}}},
              area_normal(own.start, t));
    }
}

/// Whether a point of one surface is still in both when it is drawn back. A sheet is drawn both
/// ways.
bool is_buried(const SweptHull& own, const SweptHull& other, const Vec4& point, const Vec4& back) {
    return other.winding(point - back) > 0 &&
           (own.solid.is_sheet() ? other.winding(point + back) : own.winding(point - back)) > 0;
}

struct Exit {
    int tetrahedron = -1;
    double distance = std::numeric_limits<double>::infinity();
};

/// The nearest of the tetrahedra that `counts` is true of.
template <class Counts>
Exit nearest_exit(const SweptHull& hull, const Vec4& point, const Counts& counts) {
    Exit nearest;
    const Bounds box = Bounds::of(point - hull.origin, point - hull.origin);
    const double farthest = (hull.bounds().max - hull.bounds().min).matrix().norm();
    double radius = hull.hull.scale / 64.0;
    while (nearest.distance > radius && radius < farthest) {
        radius *= 2.0;
        hull.for_each_meeting(box.grown(radius), [&](int t) {
            if (!counts(t)) return;
            const double distance = distance_to(hull.start, hull.hull.tetrahedra[t], point);
            if (distance < nearest.distance) nearest = {t, distance};
        });
    }
    return nearest;
}

/// For a point of a surface, with this normal, if it is buried in its own piece. The way out is
/// through a part that faces it. A point at the end of a gash is on such a part already.
std::optional<Exit> own_exit(const SweptHull& hull, const Vec4& point, const Vec4& normal) {
    const Vec4 outward = normal.normalized();
    if (hull.winding(point - 1e-4 * hull.hull.scale * outward) <= 1) return std::nullopt;
    const Exit exit = nearest_exit(hull, point, [&](int t) {
        const double cosine = hull.normals.col(t).dot(outward);
        if (cosine >= 0.2) return false;
        const Tetrahedron& corners = hull.hull.tetrahedra[t];
        const Vec4 arm = point - hull.start.col(corners[0]);
        const double highest = (cosine < -0.9 ? 1e-9 : -1e-9) * hull.hull.scale;
        return area_normal(hull.start, corners).normalized().dot(arm) < highest &&
               !hull.is_crushed(t);
    });
    return exit.tetrahedron < 0 ? std::nullopt : std::optional(exit);
}

}  // namespace

std::vector<Encounter> find_overlap(const SweptHull& first, const SweptHull& second) {
    const double retreat = kBuriedDepth * std::min(first.hull.scale, second.hull.scale);
    std::vector<Encounter> buried;
    Vec4 direction = Vec4::Zero();
    double area = 0.0;
    for (const int side : {0, 1}) {
        const SweptHull& own = side == 0 ? first : second;
        const SweptHull& other = side == 0 ? second : first;
        if (other.solid.is_sheet()) continue;
        for_each_sample(own, [&](const auto& terms, const Vec4& normal) {
            if (!is_buried(own, other, BlendView{terms}.at(own.start),
                           retreat * normal.normalized()))
                return;
            buried.push_back({.features = {static_cast<int>(buried.size()), Features::kOverlap}});
            buried.back().sides[side] = terms;
            if (!own.solid.is_sheet()) direction += side == 0 ? -normal : normal;
            area += normal.norm();
        });
    }
    if (direction.norm() < 1e-3 * area) direction = first.origin - second.origin;
    if (direction.norm() < 1e-9 * retreat) direction = Vec4::UnitY();

    std::vector<Encounter> found;
    const std::size_t count = std::min(buried.size(), kMostBuriedPoints);
    for (std::size_t i = 0; i < count; ++i) {
        Encounter& encounter = found.emplace_back(buried[i * buried.size() / count]);
        encounter.normal = direction.normalized();
        encounter.gap = encounter.end_gap = -retreat;
    }
    return found;
}

std::vector<Encounter> find_overlap(const SweptHull& hull) {
    std::vector<Encounter> found;
    if (hull.solid.is_sheet()) return found;
    for (const auto [point, is_corner] : hull.hull.probes.items) {
        const Vec4 place = hull.start.col(point);
        const auto exit = own_exit(hull, place, hull.area_normals.col(point));
        if (!exit || exit->distance < 0.5 * kBuriedDepth * hull.hull.scale) continue;
        const Tetrahedron& corners = hull.hull.tetrahedra[exit->tetrahedron];
        const Vec4 weights = nearest_weights(hull.start(Eigen::all, corners), place);
        Encounter& own = found.emplace_back(Encounter{.features = {point, Features::kSurface}});
        own.sides[0][0] = {point, 1.0};
        for (int i = 0; i < 4; ++i) own.sides[1][i] = {corners[i], weights[i]};
        own.normal = (BlendView{own.sides[1]}.at(hull.start) - place).normalized();
        own.gap = own.end_gap = -exit->distance;
    }
    return found;
}

double depth_in(const SweptHull& hull, const Vec4& point) {
    if (hull.solid.is_sheet() || hull.winding(point) <= 0) return 0.0;
    return nearest_exit(hull, point, [](int) { return true; }).distance;
}

double deepest_in(const SweptHull& first, const SweptHull& second) {
    if (second.solid.is_sheet()) return 0.0;
    const bool is_self = &first == &second;
    double deepest = 0.0;
    for_each_sample(first, [&](const auto& terms, const Vec4& normal) {
        const Vec4 point = BlendView{terms}.at(first.start);
        if (!is_self) {
            deepest = std::max(deepest, depth_in(second, point));
        } else if (const auto exit = own_exit(first, point, normal)) {
            deepest = std::max(deepest, exit->distance);
        }
    });
    const Reach reach{0.0, first.hull.scale};
    for (const Encounter& own : find_encounters({first, true}, {second, true}, reach)) {
        if (own.features.second >= 0 && !is_self)
            deepest = std::max(deepest, depth_in(second, BlendView{own.sides[0]}.at(first.start)));
    }
    return deepest;
}

}  // namespace choron
