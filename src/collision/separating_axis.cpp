#include "collision/separating_axis.h"

#include <optional>

#include "bodies/tolerances.h"
#include "collision/minkowski.h"
#include "collision/search_pair.h"
#include "collision/sweep.h"

namespace choron {
namespace {

/// From two slabs along that normal in one frame.
SeparatingAxis axis_between(Float4 normal, const Slab& above, const Slab& below) {
    return {normal, -above.extents[2] - below.extents[0], -above.extents[3] - below.extents[1]};
}

SeparatingAxis best_face(const std::array<const SweptMesh*, 2>& meshes, double graze,
                         double clearance) {
    SeparatingAxis best;
    std::optional<Float4> flush;
    bool grazes = false;
    for (const int side : {0, 1}) {
        const SweptMesh& other = *meshes[1 - side];
        const Path there = other.path_to(*meshes[side]);
        for (const Slab& face : meshes[side]->face_slabs) {
            if (face.height_of(there) < -graze) continue;
            const SeparatingAxis own = axis_between(side == 0 ? -face.axis : face.axis,
                                                    other.slab_along(face.axis).moved(there), face);
            if (own.least_gap() > clearance) return own;
            if (own.least_gap() > best.least_gap()) best = own;
            if (own.least_gap() < -graze) continue;
            grazes |= flush && dot(*flush, own.normal) < kSameWall;
            if (!flush) flush = own.normal;
        }
    }
    best.grazes = grazes;
    return best;
}

/// The support function of two hulls at one moment, in the second's frame.
struct HullPair {
    std::array<int, 2> supports(const Vec4& way) const {
        const Float4 n = to_floats(way.normalized());
        return {a.support(-n, time), b.support(n, time)};
    }
    SupportPair places(const std::array<int, 2>& points) const {
        return {to_doubles(a.paths[points[0]].at(time) + apart),
                to_doubles(b.paths[points[1]].at(time))};
    }
    SupportPair operator()(const Vec4& way) const { return places(supports(way)); }
    double size() const {
        return to_doubles(a.bounds().max - a.bounds().min + b.bounds().max - b.bounds().min).norm();
    }

    const SweptMesh& a;
    const SweptMesh& b;
    float time;
    Float4 apart = a.path_to(b).at(time);
};

/// A point of a surface that is about the nearest to a place at the start, if any is within `room`.
std::optional<Proximity::Side> locate_on(const SweptMesh& swept, const Vec4& place, double room) {
    const Float4 local = to_floats(place - swept.origin);
    auto least = static_cast<float>(room * room);
    std::optional<Proximity::Side> nearest;
    swept.for_each_meeting(Bounds{local, local}.grown(room), [&](int t) {
        const Tetrahedron& corners = swept.mesh.tetrahedra[t];
        const Float4 base = swept.paths[corners[0]].start;
        if (std::pow(dot(swept.normals[t], local - base), 2.0F) >= least) return;
        const auto span = [&](int i) { return swept.paths[corners[i]].start - base; };
        const Float4x4 spans{{Float4{}, span(1), span(2), span(3)}};
        const Float4 weights = clamped_weights(tetrahedron_weights(
            Crossing({span(1), span(2), span(3)}, swept.normals[t]).coordinates(local - base)));
        const Float4 away = local - base - spans * weights;
        if (!(dot(away, away) < least)) return;
        least = dot(away, away);
        nearest = side_of(corners, weights);
    });
    return nearest;
}

}  // namespace

SeparatingAxis find_separating_axis(const std::array<const SweptMesh*, 2>& meshes, double margin,
                                    double clearance) {
    const double graze = kGrazingOverlap * margin;
    const SeparatingAxis face = best_face(meshes, graze, clearance);
    if (face.least_gap() >= -graze) return face;

    const SweptMesh& a = *meshes[0];
    const SweptMesh& b = *meshes[1];
    const Path there = a.path_to(b);
    const auto look = [&](double time) {
        const HullPair hulls{a, b, static_cast<float>(time)};
        const double travel = to_doubles(there.end - there.start).norm();
        const auto is_clear = [&](const Separation& own) {
            return own.distance > clearance + (1.0 - time) * travel;
        };
        const Float4 normal = to_floats(
            find_separation(hulls, -to_doubles(hulls.apart), hulls.size(), margin, is_clear)
                .normal);
        SeparatingAxis axis =
            axis_between(normal, a.slab_along(normal).moved(there), b.slab_along(normal));
        axis.time = time;
        return axis;
    };
    const SeparatingAxis hull = sweep(look, margin / kGraze);
    return face.gap > hull.gap && face.end_gap > hull.end_gap ? face : hull;
}

std::optional<Proximity> find_witnesses(const std::array<const SweptMesh*, 2>& meshes,
                                        const SeparatingAxis& axis, double tolerance) {
    constexpr double kFar = std::numeric_limits<double>::infinity();
    const HullPair hulls{*meshes[0], *meshes[1], static_cast<float>(axis.time)};
    std::vector<std::array<int, 2>> calls;
    calls.reserve(32);
    const auto support = [&](const Vec4& way) {
        return hulls.places(calls.emplace_back(hulls.supports(way)));
    };
    const Vec4 way = to_doubles(axis.normal);
    const RayExit exit = cast_ray(support, -2.0 * hulls.size() * way, way, 0.1 * hulls.size(),
                                  [](const Separation&) { return false; });
    if (!exit.is_hit) return Proximity{.gap = kFar, .end_gap = kFar};

    const bool is_better = exit.best.distance > std::lerp(axis.gap, axis.end_gap, axis.time);
    Proximity near{.normal = is_better ? exit.best.normal : way.normalized()};
    for (const int side : {0, 1}) {
        Vec4 place = Vec4::Zero();
        for (int i = 0; i < 4; ++i)
            place += exit.weights[i] * meshes[side]->start.col(calls[exit.calls[i]][side]);
        const std::optional<Proximity::Side> found = locate_on(*meshes[side], place, tolerance);
        if (!found) return std::nullopt;
        near.sides[side] = *found;
    }
    near.measure(*meshes[0], *meshes[1]);
    return near;
}

std::optional<Proximity> follow_witness(const std::array<const SweptMesh*, 2>& meshes,
                                        const Vec4& place, const Vec4& normal, double room) {
    const std::optional<Proximity::Side> own = locate_on(*meshes[0], place, kNearMiss * room);
    if (!own) return std::nullopt;
    const std::optional<Proximity::Side> other = locate_on(*meshes[1], place, room);
    if (!other) return std::nullopt;
    Proximity near{.sides = {*own, *other}, .normal = normal};
    near.measure(*meshes[0], *meshes[1]);
    const Vec4 apart = place - EmbeddedView{*other}.at(meshes[1]->start);
    if ((apart - near.gap * normal).norm() > kNearMiss * room + std::max(0.0, -2.0 * near.gap))
        return std::nullopt;
    return near;
}

}  // namespace choron
