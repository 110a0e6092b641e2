#include "app/viewpoint.h"

#include <algorithm>
#include <cmath>

namespace choron {

Viewpoint::Viewpoint(const View& view, const Snapshot& snapshot)
    : angles(angles_from_rotation(view.rotation)),
      offset(view.offset),
      pivot_(view.pivot),
      camera_(camera_for(view, snapshot)),
      reach_(std::abs(offset)) {
    // Unless the scene says otherwise, turn about what the camera looks at: it stays in sight.
    if (view.pivot.isZero(0.0) && view.rotation.isIdentity()) pivot_ = in_slice(camera_.target);

    for (const Snapshot::Piece& piece : snapshot.pieces) {
        reach_ = std::max(reach_, (piece.positions.colwise() - pivot_).colwise().norm().maxCoeff());
    }
    reach_ = std::max(reach_, 0.1 * (camera_.eye - camera_.target).norm());
}

Frame Viewpoint::frame() const {
    return View{rotation_from_angles(angles), pivot_, offset}.frame();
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
    const double heading = std::atan2(arm.x(), arm.z()) - kRate * motion.x();
    const double pitch =
        std::clamp(std::atan2(arm.y(), std::hypot(arm.x(), arm.z())) - kRate * motion.y(),
                   -kSteepest, kSteepest);
    const Vec3 direction(std::cos(pitch) * std::sin(heading), std::sin(pitch),
                         std::cos(pitch) * std::cos(heading));
    camera_.eye = camera_.target + arm.norm() * direction;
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
