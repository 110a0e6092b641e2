#include "app/viewpoint.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/geodesic.h"

namespace choron {
namespace {

constexpr double kGlideSeconds = 0.6;

/// While a body is found or followed, the gap to it decays as exp(-rate t), with t in seconds.
constexpr double kChaseRate = 8.0;

}  // namespace

Viewpoint::Viewpoint(const View& view, const Snapshot& snapshot)
    : camera_(steady_camera_for(view, snapshot)), scene_radius_(std::abs(view.offset)) {
    show(view);
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        scene_radius_ = std::max(scene_radius_,
                                 (piece.positions.colwise() - pivot_).colwise().norm().maxCoeff());
    }
    scene_radius_ = std::max(scene_radius_, (snapshot.pieces.empty() ? 0.3 : 0.1) *
                                                (camera_.eye - camera_.target).norm());
}

void Viewpoint::show(const View& view) {
    place(centred_on_target(view, view.camera.value_or(camera_)));
    glide_.reset();
    chase_seconds_ = 0.0;
}

void Viewpoint::glide_to(View goal) {
    const Camera camera = goal.camera.value_or(camera_);
    goal.camera = camera;
    glide_ = Glide{view(), centred_on_target(goal, camera)};
    spin.setZero();
    chase_seconds_ = 0.0;
}

void Viewpoint::place(const View& view) {
    camera_ = view.camera.value_or(camera_);
    angles = angles_from_rotation(view.rotation);
    offset = view.offset;
    pivot_ = view.pivot;
}

void Viewpoint::set_level(double wanted) {
    offset += wanted - level();
    glide_.reset();
    chase_seconds_ = 0.0;
}

// A pivot keeps its x, y and z in the slice, so the camera moves to leave the picture as it is.
void Viewpoint::pivot_on(const Vec4& point) {
    const Vec4 seen_at = frame().inverse() * point;
    const Vec3 shift = (point - seen_at).head<3>();
    pivot_ = point;
    offset = -seen_at.w();
    camera_.eye += shift;
    camera_.target += shift;
}

void Viewpoint::prepare_to_turn() {
    glide_.reset();
    if (turns_about_focus && focus && focus->meets_slice) pivot_on(focus->centre);
}

void Viewpoint::turn(Plane plane, double angle) {
    prepare_to_turn();
    angles[plane] = std::remainder(angles[plane] + angle, radians(360.0));
}

void Viewpoint::glide_to_rotation(const Mat4& rotation) {
    glide_ = Glide{view(), {nearest_axes(rotation), pivot_, offset, camera_}};
    spin.setZero();
}

// Just over an eighth of a turn leaves a right angle for the next, and takes any other to the
// nearest on that side.
void Viewpoint::snap(Plane plane, double sign) {
    const Mat4 from = glide_ ? glide_->to.rotation : view().rotation;
    prepare_to_turn();
    glide_to_rotation(from * plane_rotation(plane, sign * radians(46.0)));
}

void Viewpoint::look_along(int axis) {
    const Mat4 from = nearest_axes(view().rotation);
    const Vec4 seen_as = from.row(axis);
    prepare_to_turn();
    glide_to_rotation(std::abs(seen_as.w()) > 0.5 ? from : from * rotation_from_w_to(seen_as));
}

void Viewpoint::swing_round(const Vec4& point) {
    pivot_on(frame() * in_slice((frame().inverse() * point).head<3>()));
    glide_ =
        Glide{view(), {view().rotation * plane_rotation(kXW, radians(90.0)), pivot_, 0.0, camera_}};
}

void Viewpoint::find() {
    glide_.reset();
    chase_seconds_ = std::max(chase_seconds_, 1.0);
}

void Viewpoint::set_following(bool follows) {
    chase_seconds_ = follows ? std::numeric_limits<double>::infinity() : 0.0;
}

bool Viewpoint::is_following() const {
    return std::isinf(chase_seconds_);
}

void Viewpoint::advance(double seconds) {
    if (glide_) {
        const double t = glide_->part = std::min(1.0, glide_->part + seconds / kGlideSeconds);
        const double eased = t * t * (3.0 - 2.0 * t);
        View now = between(glide_->from, glide_->to, eased);
        now.rotation = rotation_between(glide_->from.rotation, glide_->to.rotation, eased);
        place(t < 1.0 ? now : glide_->to);
        if (t == 1.0) glide_.reset();
        return;
    }
    spin_on(seconds);
    if (focus && chase_seconds_ > 0.0) chase(focus->centre, std::min(seconds, chase_seconds_));
    chase_seconds_ -= seconds;
}

// One plane's angle just grows, as its slider shows. Several together make one steady rotation.
void Viewpoint::spin_on(double seconds) {
    const Bivector step = spin_rate * seconds * spin;
    if (step.isZero(0.0)) return;
    if (int plane = 0; step.cwiseAbs().maxCoeff(&plane) == step.lpNorm<1>())
        return turn(static_cast<Plane>(plane), step[plane]);
    prepare_to_turn();
    angles = angles_from_rotation(view().rotation * exp_rotation(step));
}

void Viewpoint::chase(const Vec4& point, double seconds) {
    const Vec4 gap = frame().inverse() * point - in_slice(camera_.target);
    if (gap.norm() < 1e-4 * scene_radius_) return;
    const Vec4 move = -std::expm1(-kChaseRate * seconds) * gap;
    camera_.eye += move.head<3>();
    camera_.target += move.head<3>();
    offset += move.w();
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
    chase_seconds_ = 0.0;
}

void Viewpoint::zoom(double notches) {
    const Vec3 arm = camera_.eye - camera_.target;
    const double distance =
        std::clamp(arm.norm() * std::pow(0.9, notches), 1e-3 * scene_radius_, 1e3 * scene_radius_);
    camera_.eye = camera_.target + distance * arm.normalized();
}

void Viewpoint::slide(double notches) {
    set_level(level() + 0.02 * scene_radius_ * notches);
}

}  // namespace choron
