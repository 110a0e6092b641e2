#include "collision/lips.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bodies/tolerances.h"
#include "collision/manifolds.h"

namespace choron {
namespace {

/// A point of a cut face, and the largest tetrahedron that it has there.
struct LipPoint {
    std::array<double, 4> place;
    int point;
    int tetrahedron;
    Vec4 normal;
};

/// Twins rest at the same place to the bit, so they follow each other.
std::vector<LipPoint> lip_points(const Solid& solid) {
    const SurfaceMesh& rest = solid.skin->rest;
    std::vector<LipPoint> all;
    std::vector<int> entry_of(rest.vertex_count(), -1);
    for (int t = 0; t < rest.element_count(); ++t) {
        if (solid.skin->cuts[t] == 0) continue;
        const Vec4 normal = area_normal(rest.vertices, rest.elements[t]);
        for (const int point : rest.elements[t]) {
            const Vec4 x = rest.vertices.col(point);
            const LipPoint own{{x[0], x[1], x[2], x[3]}, point, t, normal};
            if (entry_of[point] < 0) {
                entry_of[point] = static_cast<int>(all.size());
                all.push_back(own);
            } else if (normal.squaredNorm() > all[entry_of[point]].normal.squaredNorm()) {
                all[entry_of[point]] = own;
            }
        }
    }
    std::ranges::sort(all, {}, [](const LipPoint& own) { return std::tie(own.place, own.point); });
    return all;
}

/// A cut face has many more points than ways to move, so most are spare. For each vertex that
/// carries the face, the nearest point that is embedded in it is its *footprint*, and is not. A
/// vertex with none would bear no load, and leave its neighbours to be crushed.
std::vector<bool> spare_points(const Solid& solid) {
    const Surface& surface = solid.surface;
    std::vector<bool> is_spare(surface.points.size());
    for (int t = 0; t < std::ssize(surface.tetrahedra) && !solid.is_sheet(); ++t) {
        if (surface.sources[t].cut == 0) continue;
        for (const int point : surface.tetrahedra[t])
            is_spare[point] = surface.points[point].terms.size() > 1;
    }

    std::vector<std::pair<double, int>> footprints(solid.mesh.vertex_count(),
                                                   {kFarthestFootprint * solid.cell_size, -1});
    for (int point = 0; point < std::ssize(is_spare); ++point) {
        if (!is_spare[point]) continue;
        const Vec4 place = solid.skin->rest.vertices.col(point);
        for (const VertexWeight& term : surface.points[point].terms) {
            const double distance = (solid.mesh.vertices.col(term.vertex) - place).norm();
            footprints[term.vertex] = std::min(footprints[term.vertex], {distance, point});
        }
    }
    for (const auto& [distance, point] : footprints) {
        if (point >= 0) is_spare[point] = false;
    }
    return is_spare;
}

}  // namespace

std::vector<TwinPoints> find_twin_points(const Solid& solid) {
    const std::vector<LipPoint> all = lip_points(solid);
    std::vector<bool> is_spare;
    std::vector<TwinPoints> twins;
    for (auto first = all.begin(); first != all.end(); ++first) {
        for (auto second = first + 1; second != all.end() && second->place == first->place;
             ++second) {
            if (is_spare.empty()) is_spare = spare_points(solid);
            if ((is_spare[first->point] && is_spare[second->point]) ||
                first->normal.normalized().dot(second->normal.normalized()) > -kSameWall ||
                share_a_vertex(solid.surface.points[first->point],
                               solid.surface.points[second->point]))
                continue;
            twins.push_back({{first->point, second->point}, second->tetrahedron});
        }
    }
    return twins;
}

LipGap::LipGap(const Solid& solid, const TwinPoints& twins, const Points& x) {
    const Embedding& points = solid.surface.points;
    const Tetrahedron& corners = solid.surface.tetrahedra[twins.tetrahedron];
    const Vec4 base = points[corners[0]].at(x);
    const auto edge = [&](int corner) -> Vec4 { return points[corners[corner]].at(x) - base; };
    normal = cross(edge(1), edge(2), edge(3)).normalized();
    const Vec4 apart = points[twins.points[0]].at(x) - points[twins.points[1]].at(x);
    gap = normal.dot(apart);
    slide = (apart - gap * normal).norm();
}

void add_lip_manifold(ContactPair& pair, double time_step) {
    const SoftSurface& surface = *pair.first->surface;
    const Solid& solid = surface.shape().solid();
    const Points& x = surface.piece().x();
    const double margin = kMeshMargin * solid.contact_scale;
    std::vector<bool> is_known(solid.surface.points.size());
    for (const ContactPoint& known : pair.points) {
        if (known.features.second == Features::kTwin) is_known[known.features.first] = true;
    }

    for (const TwinPoints& twins : surface.shape().twin_points()) {
        const EmbeddedView a = solid.surface.points[twins.points[0]];
        const EmbeddedView b = solid.surface.points[twins.points[1]];
        if (is_known[twins.points[0]] || (surface.is_pinned(a) && surface.is_pinned(b))) continue;
        const auto [normal, gap, slide] = LipGap(solid, twins, x);
        const double end_gap = normal.dot(a.at(surface.end()) - b.at(surface.end()));
        if (std::min(gap, end_gap) > margin || slide > kLongestSlide * solid.cell_size ||
            normal.isZero())
            continue;
        ContactPoint& point = pair.points.emplace_back(
            ContactPoint{.positions = {a.at(x), b.at(x)},
                         .normal = normal,
                         .gap = std::max(gap, -kPartingRate * solid.size * time_step),
                         .features = {0, twins.points[0], Features::kTwin},
                         .embedded = {EmbeddedPoint{{a.terms.begin(), a.terms.end()}},
                                      EmbeddedPoint{{b.terms.begin(), b.terms.end()}}}});
        for (const CachedContact& old :
             std::ranges::equal_range(pair.cache->contacts_with(pair.first->id), point.features, {},
                                      &CachedContact::features))
            point.force = old.force;
    }
}

}  // namespace choron
