#include "collision/mesh_overlap.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "geometry/nearest_point.h"

namespace choron {
namespace {

/// A rigid surface, or one of fewer tetrahedra than this, is also tried at their centres, since two
/// such can cross with no point of one inside the other.
constexpr int kCoarseSurface = 600;

constexpr std::size_t kMostBuriedPoints = 48;

/// Visits points of a mesh that are near another, each with its share of the surface's
/// area normal.
template <class Visit>
void for_each_sample(const SweptMesh& own, const SweptMesh& other, const Visit& visit) {
    const CollisionMesh& mesh = own.mesh;
    own.for_each_leaf(other.bounds() + other.offset_to(own), [&](int leaf) {
        for (const CollisionMesh::Probe& probe : mesh.probes[leaf])
            visit(Proximity::Side{{{probe.point, 1.0}}}, to_doubles(own.area_normals[probe.point]));
        if (mesh.is_soft && mesh.tetrahedra.size() >= kCoarseSurface) return;
        for (int i = mesh.nodes[leaf].first; i < mesh.nodes[leaf].last; ++i) {
            const Tetrahedron& t = mesh.tetrahedra[i];
            visit(Proximity::Side{{{t[0], 0.25}, {t[1], 0.25}, {t[2], 0.25}, {t[3], 0.25}}},
                  area_normal(own.start, t));
        }
    });
}

struct Exit {
    int tetrahedron = -1;
    double distance = std::numeric_limits<double>::infinity();
};

/// The nearest of the tetrahedra that `counts` is true of.
template <class Counts>
Exit nearest_exit(const SweptMesh& swept, const Vec4& point, const Counts& counts) {
    Exit nearest;
    const Bounds box = Bounds::at(point - swept.origin);
    const double farthest = to_doubles(swept.bounds().max - swept.bounds().min).norm();
    double radius = swept.mesh.scale / 64.0;
    while (nearest.distance > radius && radius < farthest) {
        radius *= 2.0;
        swept.for_each_meeting(box.grown(radius), [&](int t) {
            if (!counts(t)) return;
            const double distance = distance_to(swept.start, swept.mesh.tetrahedra[t], point);
            if (distance < nearest.distance) nearest = {t, distance};
        });
    }
    return nearest;
}

/// Whether a point of one surface is still in both when it is drawn back, and their overlap is
/// about that thick there. A rim's normal may lead along a thin one. A sheet is drawn both ways.
bool is_buried(const SweptMesh& own, const SweptMesh& other, const Vec4& point, const Vec4& back) {
    const Float4 place = to_floats(point - back - other.origin);
    const auto is_outside = [&](const Slab& slab) {
        return dot(slab.axis, place) > slab.extents[0];
    };
    if (std::ranges::any_of(other.face_slabs, is_outside) || other.winding(point - back) <= 0)
        return false;
    if (own.solid.is_sheet()) return other.winding(point + back) > 0;
    const double own_depth = depth_in(own, point - back);
    return own_depth > 0.0 && own_depth + depth_in(other, point - back) > 0.9 * back.norm();
}

/// For a point of a surface, with this normal, if it is buried in its own piece. The way out is
/// through a part that faces it, and the overlap must be about that thick. A point at the end of a
/// gash is on such a part already.
std::optional<Exit> own_exit(const SweptMesh& swept, const Vec4& point, const Vec4& normal) {
    const Vec4 outward = normal.normalized();
    if (swept.winding(point - 1e-4 * swept.mesh.scale * outward) <= 1) return std::nullopt;
    const Exit exit = nearest_exit(swept, point, [&](int t) {
        const double cosine = swept.normal(t).dot(outward);
        if (cosine >= 0.2) return false;
        const Tetrahedron& corners = swept.mesh.tetrahedra[t];
        const Vec4 arm = point - swept.start.col(corners[0]);
        const double highest = (cosine < -0.9 ? 1e-6 : -1e-6) * swept.mesh.scale;
        return swept.normal(t).dot(arm) < highest && !swept.is_crushed(t);
    });
    if (exit.tetrahedron < 0) return std::nullopt;
    const Vec4 middle = point - 0.5 * exit.distance * outward;
    const bool is_thick =
        swept.winding(middle) > 1 && depth_in(swept, middle) > exit.distance / 8.0;
    return is_thick ? std::optional(exit) : std::nullopt;
}

/// For a point that lies buried in its own piece.
void add_way_out(const SweptMesh& swept, int point, std::vector<Proximity>& found) {
    const Vec4 place = swept.start.col(point);
    const auto exit = own_exit(swept, place, to_doubles(swept.area_normals[point]));
    if (!exit || exit->distance < 0.5 * kBuriedDepth * swept.mesh.scale) return;
    const Tetrahedron& corners = swept.mesh.tetrahedra[exit->tetrahedron];
    const Vec4 weights = nearest_weights(swept.start(Eigen::all, corners), place);
    Proximity& own = found.emplace_back(Proximity{.features = {.first = point}});
    own.sides[0][0] = {point, 1.0};
    for (int i = 0; i < 4; ++i) own.sides[1][i] = {corners[i], weights[i]};
    own.normal = (EmbeddedView{own.sides[1]}.at(swept.start) - place).normalized();
    own.gap = own.end_gap = -exit->distance;
}

}  // namespace

std::vector<Proximity> find_overlap(const SweptMesh& first, const SweptMesh& second) {
    const double depth = kBuriedDepth * std::min(first.mesh.scale, second.mesh.scale);
    std::vector<Proximity> buried;
    Vec4 direction = Vec4::Zero();
    double area = 0.0;
    for (const int side : {0, 1}) {
        const SweptMesh& own = side == 0 ? first : second;
        const SweptMesh& other = side == 0 ? second : first;
        if (other.solid.is_sheet()) continue;
        for_each_sample(own, other, [&](const auto& terms, const Vec4& normal) {
            if (!is_buried(own, other, EmbeddedView{terms}.at(own.start),
                           depth * normal.normalized()))
                return;
            buried.push_back({.features = {0, static_cast<int>(buried.size()), Features::kBuried}});
            buried.back().sides[side] = terms;
            if (!own.solid.is_sheet()) direction += side == 0 ? -normal : normal;
            area += normal.norm();
        });
    }
    if (direction.norm() < 1e-3 * area) direction = first.origin - second.origin;
    if (direction.norm() < 1e-9 * depth) direction = Vec4::UnitY();

    std::vector<Proximity> found;
    const std::size_t count = std::min(buried.size(), kMostBuriedPoints);
    for (std::size_t i = 0; i < count; ++i) {
        Proximity& proximity = found.emplace_back(buried[i * buried.size() / count]);
        proximity.normal = direction.normalized();
        proximity.gap = proximity.end_gap = -depth;
    }
    return found;
}

std::vector<Proximity> find_overlap(const SweptMesh& swept) {
    constexpr int kProbesAtOnce = 256;
    std::vector<Proximity> found;
    if (swept.solid.is_sheet()) return found;
    const auto& probes = swept.mesh.probes.items;
    collect_over_ranges(
        std::ssize(probes), kProbesAtOnce, found,
        [&](std::ptrdiff_t first, std::ptrdiff_t end, std::vector<Proximity>& own) {
            for (const auto [point, is_corner] : std::span(probes).subspan(first, end - first))
                add_way_out(swept, point, own);
        });
    return found;
}

double depth_in(const SweptMesh& swept, const Vec4& point) {
    if (swept.solid.is_sheet() || swept.winding(point) <= 0) return 0.0;
    return nearest_exit(swept, point, [](int) { return true; }).distance;
}

}  // namespace choron
