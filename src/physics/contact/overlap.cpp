#include "physics/contact/overlap.h"

#include <algorithm>
#include <limits>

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

/// From a point to the nearest of the tetrahedra that `counts` is true of.
template <class Counts>
double distance_from(const SweptHull& hull, const Vec4& point, const Counts& counts) {
    double nearest = std::numeric_limits<double>::infinity();
    const Bounds box = Bounds::of(point - hull.origin, point - hull.origin);
    const double farthest = (hull.bounds().max - hull.bounds().min).matrix().norm();
    double radius = hull.hull.scale / 64.0;
    while (nearest > radius && radius < farthest) {
        radius *= 2.0;
        hull.for_each_meeting(box.grown(radius), [&](int t) {
            if (counts(t))
                nearest =
                    std::min(nearest, distance_to(hull.start, hull.hull.tetrahedra[t], point));
        });
    }
    return std::isfinite(nearest) ? nearest : 0.0;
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
            const Vec4 point = BlendView{terms}.at(own.start);
            const Vec4 back = retreat * normal.normalized();
            if (other.winding(point - back) <= 0) return;
            if (own.solid.is_sheet() && other.winding(point + back) <= 0) return;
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

double depth_in(const SweptHull& hull, const Vec4& point) {
    if (hull.solid.is_sheet() || hull.winding(point) <= 0) return 0.0;
    return distance_from(hull, point, [](int) { return true; });
}

double deepest_in(const SweptHull& first, const SweptHull& second) {
    if (second.solid.is_sheet()) return 0.0;
    const bool is_self = &first == &second;
    const double hair = 1e-4 * first.hull.scale;
    double deepest = 0.0;
    for_each_sample(first, [&](const auto& terms, const Vec4& normal) {
        const Vec4 point = BlendView{terms}.at(first.start);
        if (!is_self) {
            deepest = std::max(deepest, depth_in(second, point));
        } else if (second.winding(point - hair * normal.normalized()) > 1) {
            const auto faces_it = [&](int t) { return second.normals.col(t).dot(normal) < 0.0; };
            deepest = std::max(deepest, distance_from(second, point, faces_it));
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
