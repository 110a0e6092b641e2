#include "collision/collider.h"

#include <algorithm>
#include <limits>

#include "bodies/tolerances.h"
#include "collision/minkowski.h"

namespace choron {
namespace {

/// With the centre at a point of the rest shape.
Collider posed(ColliderId id, const RigidPose& pose, const Vec4& rest_centre) {
    Collider collider{.id = id,
                      .centre = pose.at(rest_centre),
                      .rotation = pose.rotation,
                      .spin = spin_matrix(pose.spin),
                      .turn_rate = pose.spin.norm()};
    collider.velocity = pose.velocity + collider.spin * (collider.centre - pose.position);
    return collider;
}

}  // namespace

Collider Collider::half_space(ColliderId id, const RigidPose& pose) {
    Collider collider = posed(id, pose, Vec4::Zero());
    collider.radius = std::numeric_limits<double>::infinity();
    return collider;
}

Collider Collider::ball(ColliderId id, const Ball& ball, const Vec4& velocity) {
    return {.id = id,
            .type = kBall,
            .radius = ball.radius,
            .centre = ball.centre,
            .velocity = velocity};
}

// A rigid ball is an exact sphere. A faceted one would lose speed at every facet.
Collider Collider::rigid(ColliderId id, const CollisionShape& shape, const RigidPose& pose) {
    const ConvexHull& hull = shape.hull();
    Collider collider = posed(id, pose, hull.centre);
    collider.shape = &shape;
    collider.radius = hull.radius;
    if (const std::optional<Ball>& whole = shape.solid().ball) {
        collider.type = kBall;
        collider.radius = whole->radius;
        collider.turn_rate = 0.0;
    } else if (hull.is_the_solid) {
        collider.type = kConvex;
    } else {
        collider.type = shape.solid().is_sheet() ? kSheet : kSolid;
    }
    return collider;
}

Collider Collider::soft(ColliderId id, SoftSurface& surface) {
    const Solid& solid = surface.shape().solid();
    return {.id = id,
            .type = solid.is_sheet() ? kSheet : kSolid,
            .is_dynamic = true,
            .shape = &surface.shape(),
            .surface = &surface,
            .radius = solid.rest_bounds.size().norm() / 2.0};
}

void Collider::sweep(double time, double its_stray) {
    stray = its_stray;
    if (surface != nullptr) {
        box = surface->bounds().grown(std::max(stray, kMeshMargin * shape->solid().contact_scale));
        centre = box.centre();
        return;
    }
    shift = time * velocity;
    turn = time * spin;
    if (type == kHalfSpace) return;

    const double turning = std::min(2.0, time * turn_rate) * radius;
    const double spare = stray + (is_dynamic ? kSpareMargin * kSlop * radius : 0.0);
    margin = turning + spare;
    Box own{Vec4::Constant(-radius), Vec4::Constant(radius)};
    if (type != kBall) {
        const Box& bounds = shape->hull().bounds;
        const Vec4 middle = rotation * bounds.centre();
        const Vec4 half = (rotation.cwiseAbs() * bounds.size() / 2.0).array() + turning;
        own = {own.min.cwiseMax(middle - half), own.max.cwiseMin(middle + half)};
    }
    // A blow may turn it back. That matters only if it could then tunnel.
    const double backwards = is_dynamic ? std::max(0.0, shift.norm() - kSafeTravel * radius) : 0.0;
    box = Box{centre + own.min + shift.cwiseMin(-backwards),
              centre + own.max + shift.cwiseMax(backwards)}
              .grown(spare);
}

Vec4 Collider::support(const Vec4& direction) const {
    if (surface != nullptr) return (direction.array() > 0.0).select(box.max, box.min);
    if (type == kBall) return centre + radius * direction.normalized();
    return centre + rotation * shape->hull().corners.support(rotation.transpose() * direction);
}

Vec4 Collider::to_rest(const Vec4& x) const {
    return shape->hull().centre + rotation.transpose() * (x - centre);
}

double slop_between(const Collider& a, const Collider& b) {
    return kSlop * std::min(a.radius, b.radius);
}

bool may_reach(const Collider& own, const Collider& half_space) {
    const double height = half_space.normal().dot(own.centre - half_space.centre);
    return half_space.turn_rate > 0.0 || height <= (1.0 + kSafeTravel) * own.radius + own.margin +
                                                       2.0 * (own.shift - half_space.shift).norm();
}

bool may_touch(const Collider& a, const Collider& b) {
    const double widest_gap = a.margin + b.margin + a.shift.norm() + b.shift.norm();
    if (b.type == Collider::kHalfSpace) {
        const Vec4 lowest = a.support(-b.normal());
        const double turning = b.turn_rate > 0.0 ? a.radius : 0.0;
        return b.normal().dot(lowest - b.centre) <= widest_gap + turning;
    }
    if (!a.box.meets(b.box)) return false;
    if (a.surface != nullptr && b.surface != nullptr) return true;
    const auto support = [&](const Vec4& n) { return SupportPair{a.support(-n), b.support(n)}; };
    const auto is_clear = [&](const Separation& own) { return own.distance > widest_gap; };
    const double size = a.box.joined(b.box).size().norm();
    return !is_clear(find_separation(support, b.centre - a.centre, size, widest_gap, is_clear));
}

}  // namespace choron
