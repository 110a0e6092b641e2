#include "render/camera.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace choron {

Lens::Lens(const Camera& camera, double aspect)
    : eye_(camera.eye), forward_((camera.target - camera.eye).normalized()) {
    const Vec3 level = forward_.cross(Vec3::UnitY());
    right_ = level.isZero() ? Vec3::UnitX() : level.normalized();
    up_ = right_.cross(forward_);
    half_size_ = Vec2(aspect, 1.0) * std::tan(radians(camera.fov) / 2.0) / std::min(1.0, aspect);
}

Ray Lens::ray_through(const Vec2& point) const {
    const Vec2 shift = point.cwiseProduct(half_size_);
    return {eye_, forward_ + shift.x() * right_ + shift.y() * up_};
}

std::optional<Vec2> Lens::project(const Vec3& x) const {
    const double depth = depth_of(x);
    if (depth <= 0.0) return std::nullopt;
    return Vec2((x - eye_).dot(right_), (x - eye_).dot(up_)).cwiseQuotient(depth * half_size_);
}

}  // namespace choron
