#include "app/viewpoint.h"

#include <algorithm>
#include <cmath>

namespace choron {

Viewpoint::Viewpoint(const View& view, const Snapshot& snapshot)
    : camera_(camera_for(view, snapshot)), reach_(std::abs(view.offset)) {
    show(view);
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        reach_ = std::max(reach_, (piece.positions.colwise() - pivot_).colwise().norm().maxCoeff());
    }
    reach_ = std::max(reach_, 0.1 * (camera_.eye - camera_.target).norm());
}

void Viewpoint::show(const View& view) {
    camera_ = view.camera.value_or(camera_);
    angles = angles_from_rotation(view.rotation);
    offset = view.offset;
    pivot_ = centred_on_target(view, camera_).pivot;
    swing_left_ = 0.0;
}

void Viewpoint::turn(Plane plane, double angle) {
    angles[plane] = std::remainder(angles[plane] + angle, radians(360.0));
}

void Viewpoint::swing_round(const Vec4& point) {
    // A pivot keeps its x, y and z in the slice, so the camera moves to leave the picture as it is.
    const Vec3 seen_at = (frame().inverse() * point).head<3>();
    pivot_ = frame() * in_slice(seen_at);
    offset = 0.0;
    camera_.eye += pivot_.head<3>() - seen_at;
    camera_.target += pivot_.head<3>() - seen_at;
    swing_left_ = radians(90.0);
}

void Viewpoint::advance(double seconds) {
    if (swing_left_ > 0.0) {
        const double angle = std::min(swing_left_, (0.2 + 8.0 * swing_left_) * seconds);
        swing_left_ -= angle;
        turn(kXW, angle);
    }
    for (int plane = 0; plane < 6; ++plane) {
        if (is_spinning[plane]) turn(static_cast<Plane>(plane), spin_rate * seconds);
    }
}

void Viewpoint::orbit(const Vec2& motion) {
    constexpr double kRate = radians(100.0);
    constexpr double kSteepest = radians(89.0);
    const Vec3 arm = camera_.eye - camera_.target;
    Bearing bearing = Bearing::of(arm);
    bearing.heading -= kRate * motion.x();
    bearing.pitch = std::clamp(bearing.pitch - kRate * motion.y(), -kSteepest, kSteepest);
    camera_.eye = camera_.target + arm.norm() * bearing.direction();
}

void Viewpoint::pan(const Vec2& motion) {
    const Lens lens(camera_, 1.0);
    const Vec3 shift = lens.depth_of(camera_.target) * lens.half_size().y() *
                       (motion.x() * lens.right() + motion.y() * lens.up());
    camera_.eye -= shift;
    camera_.target -= shift;
}

void Viewpoint::zoom(double notches) {
    const Vec3 arm = camera_.eye - camera_.target;
    const double distance =
        std::clamp(arm.norm() * std::pow(0.9, notches), 1e-3 * reach_, 1e3 * reach_);
    camera_.eye = camera_.target + distance * arm.normalized();
}

void Viewpoint::slide(double notches) {
    offset += 0.02 * reach_ * notches;
}

}  // namespace choron
