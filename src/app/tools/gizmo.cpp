#include "app/tools/gizmo.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {
namespace {

/// These are in halves of the pane's height.
constexpr double kGizmoSize = 0.27;
constexpr double kKnobPickRadius = 0.055;
constexpr double kLinePickRadius = 0.025;

/// An axis with less than this of its length in the slice counts as out of it.
constexpr double kLeastSeen = 0.35;

constexpr int kRingSegments = 48;

/// For each plane, the axis whose colour its ring has. The three rings of any slice differ.
constexpr std::array kRingColours{2, 1, 0, 0, 1, 2};

/// Takes directions in the slice to offsets from the gizmo's centre, in halves of the pane's
/// height.
struct GizmoProjection {
    Vec2 offset_of(const Vec3& way) const {
        const Vec2 point = lens.project(centre + length * way).value_or(middle);
        return (point - middle).cwiseProduct(stretch());
    }

    Vec2 point_at(const Vec2& offset) const { return middle + offset.cwiseQuotient(stretch()); }
    Vec2 stretch() const { return lens.half_size() / lens.half_size().y(); }

    const Lens& lens;
    Vec3 centre;
    Vec2 middle;
    double length;  ///< in the world, of the gizmo's size
};

/// The direction that is furthest from all of these, and leans up and to the right.
Vec2 free_direction(const std::array<Vec2, 4>& tips) {
    Vec2 best = Vec2::UnitX();
    double least = 2.0;
    for (const double angle : {45.0, 135.0, -45.0, -135.0}) {
        const Vec2 way(std::cos(radians(angle)), std::sin(radians(angle)));
        double nearest = 0.8;
        for (const Vec2& tip : tips) nearest = std::max(nearest, way.dot(tip.normalized()));
        if (nearest < least) std::tie(best, least) = std::pair(way, nearest);
    }
    return best;
}

Gizmo::Handle ring_of(Plane plane, const GizmoProjection& projection, const Vec3& first,
                      const Vec3& second) {
    Gizmo::Handle ring{plane, ui::plane_label(plane), ui::kAxisColours[kRingColours[plane]]};
    for (int i = 0; i <= kRingSegments; ++i) {
        const double angle = radians(360.0) * i / kRingSegments;
        ring.path.push_back(projection.point_at(
            projection.offset_of(std::cos(angle) * first + std::sin(angle) * second)));
    }
    ring.knob = ring.path[kRingSegments / 8];
    ring.is_ring = true;
    return ring;
}

/// The nearest segment, and the distance to it.
std::pair<std::size_t, double> nearest_segment(const std::vector<Vec2>& path, const Aim& aim,
                                               const Vec2& point) {
    std::pair<std::size_t, double> best(0, 1e9);
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
        const Vec2 along = aim.aspect_corrected(path[i + 1] - path[i]);
        const Vec2 arm = aim.aspect_corrected(point - path[i]);
        const double part = std::clamp(arm.dot(along) / (along.squaredNorm() + 1e-18), 0.0, 1.0);
        if (const double distance = (arm - part * along).norm(); distance < best.second)
            best = {i, distance};
    }
    return best;
}

}  // namespace

Gizmo::Gizmo(Mode mode, const Vec4& centre, const Mat4& axes, const Pane& pane, const Lens& lens) {
    const Vec3 seen = (pane.frame.inverse() * centre).head<3>();
    const std::optional<Vec2> middle = lens.project(seen);
    if (!middle) return;
    const GizmoProjection projection{lens, seen, *middle,
                                     kGizmoSize * lens.depth_of(seen) * lens.half_size().y()};
    const Eigen::Matrix<double, 3, 4> ways = (pane.frame.rotation.transpose() * axes).topRows<3>();
    const auto is_out = [&](int axis) { return ways.col(axis).norm() < kLeastSeen; };

    std::array<Vec2, 4> rates;
    std::array<Vec2, 4> tips;
    for (int axis = 0; axis < 4; ++axis)
        rates[axis] = is_out(axis) ? Vec2::Zero().eval() : projection.offset_of(ways.col(axis));
    for (int axis = 0; axis < 4; ++axis) {
        if (rates[axis].norm() < 0.15 * kGizmoSize)
            rates[axis] = kGizmoSize * free_direction(rates);
        tips[axis] = std::max(rates[axis].norm(), 0.55 * kGizmoSize) * rates[axis].normalized();
    }

    if (mode != Mode::kTurn) {
        for (int axis = 0; axis < 4; ++axis) {
            const Vec2 knob = projection.point_at(tips[axis]);
            handles_.push_back(
                {axis,
                 std::string(1, "xyzw"[axis]),
                 ui::kAxisColours[axis],
                 {projection.point_at(0.25 * tips[axis]), knob},
                 knob,
                 mode == Mode::kMove ? Vec2(rates[axis] / projection.length) : tips[axis]});
        }
        if (mode == Mode::kResize)
            handles_.push_back(
                {kEveryWay, "all", IM_COL32_WHITE, {}, *middle, Vec2::Constant(0.5 * kGizmoSize)});
        return;
    }
    for (const Plane plane : kAngleOrder) {
        const auto [i, j] = kPlaneAxes[plane];
        if (!is_out(i) && !is_out(j)) {
            handles_.push_back(ring_of(plane, projection, ways.col(i), ways.col(j)));
            continue;
        }
        // Its ring meets the slice only on the axis that is in it, so it is a slider along that.
        const Vec2 way = kGizmoSize * tips[is_out(i) ? j : i].normalized();
        handles_.push_back({plane,
                            ui::plane_label(plane),
                            ui::kGold,
                            {projection.point_at(1.15 * way), projection.point_at(1.85 * way)},
                            projection.point_at(1.5 * way),
                            way});
    }
}

std::optional<Gizmo::Handle> Gizmo::handle_under(const Aim& aim) const {
    std::optional<Handle> best;
    double nearest = 1.0;
    for (const Handle& handle : handles_) {
        const double from_knob =
            aim.aspect_corrected(aim.point - handle.knob).norm() / kKnobPickRadius;
        const double from_line =
            nearest_segment(handle.path, aim, aim.point).second / kLinePickRadius;
        const double distance = from_knob < 1.0 ? from_knob - 1.0 : from_line;
        if (distance < nearest) std::tie(best, nearest) = std::pair(handle, distance);
    }
    if (best && best->is_ring) {
        const std::size_t i =
            nearest_segment(best->path, aim, nearest < 0.0 ? best->knob : aim.point).first;
        best->rate =
            kGizmoSize * aim.aspect_corrected(best->path[i + 1] - best->path[i]).normalized();
    }
    return best;
}

double Gizmo::amount(const Handle& handle, const Aim& from, const Aim& to) {
    return to.aspect_corrected(to.point - from.point).dot(handle.rate) / handle.rate.squaredNorm();
}

void Gizmo::draw(Sketch& sketch, std::optional<int> lit) const {
    const auto colour = [&](const Handle& handle) {
        return lit == handle.index ? IM_COL32_WHITE : handle.colour;
    };
    for (const Handle& handle : handles_) sketch.line(handle.path, colour(handle), 0.15F);
    for (const Handle& handle : handles_) sketch.knob(handle.knob, handle.label, colour(handle));
}

}  // namespace choron
