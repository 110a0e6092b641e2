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

Camera camera_for(const View& view, const Snapshot& snapshot) {
    if (view.camera) return *view.camera;
    Camera camera;
    if (snapshot.pieces.empty()) return camera;

    // The bodies' whole shadow on the slice, so that sliding the slice keeps them in the picture.
    const Frame to_slice = view.frame().inverse();
    Box box;
    double least_radius = 0.0;
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        Points x = piece.positions;
        to_slice.move(x);
        box.add(x);
        least_radius = std::max(least_radius, piece.pattern_box.size().maxCoeff() / 2.0);
    }
    const double radius = std::max(least_radius, box.size().head<3>().norm() / 2.0);
    const double distance = 1.15 * radius / std::sin(radians(camera.fov) / 2.0);
    camera.target = box.centre().head<3>();
    camera.eye = camera.target + distance * Vec3(0.42, 0.40, 1.0).normalized();
    return camera;
}

}  // namespace choron
