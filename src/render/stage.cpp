#include "render/stage.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace choron {
namespace {

/// Bodies further than this from the camera's target, on the stage, cast no shadow.
constexpr double kShadowRange = 2.0;

glm::dvec3 to_glm(const Vec3& v) {
    return {v.x(), v.y(), v.z()};
}

Mat4 from_glm(const glm::dmat4& m) {
    return Mat4(&m[0][0]);
}

}  // namespace

Vec3 sun_direction() {
    return Vec3(-0.42, 0.80, 0.50).normalized();
}

Stage::Stage(const Pane& pane, Extent extent, const Snapshot& snapshot)
    : frame_(pane.frame),
      extent_(extent),
      is_anaglyph_(pane.channels != Pane::Channels::kAll),
      origin_(pane.camera.target),
      unit_((pane.camera.eye - origin_).norm()),
      eye_((pane.camera.eye - origin_) / unit_) {
    const double aspect = extent.aspect();
    const Lens lens(pane.camera, aspect);
    const double fov = 2.0 * std::atan(lens.half_size().y());
    camera_to_clip_ = from_glm(glm::perspective(fov, aspect, 0.02, 200.0) *
                               glm::lookAt(to_glm(eye_), glm::dvec3(0.0), to_glm(lens.up())));

    // Lines are a power of four apart, with finer ones that fade out as the camera draws back.
    const double level = std::log(unit_ / 3.0) / std::log(4.0);
    const double spacing = std::pow(4.0, std::floor(level));
    grid_fade_ = 0.8 * (1.0 - (level - std::floor(level)));
    grid_scale_ = unit_ / spacing;
    grid_origin_ = (frame_ * in_slice(origin_) / spacing).unaryExpr([](double x) {
        return x - std::floor(x);
    });

    if (snapshot.floor) lay_floor(frame_, *snapshot.floor);
    if (snapshot.walls) raise_walls(*snapshot.walls, snapshot.floor.has_value());
}

Points Stage::points(Points x) const {
    (Frame{.position = -in_slice(origin_)} * frame_.inverse()).move(x);
    return x / unit_;
}

void Stage::lay_floor(const Frame& frame, double height) {
    // The world's y, as a function on the slice. The floor is out of sight if the slice is
    // parallel to it, or the eye is under it.
    const Vec4 origin = frame * in_slice(origin_);
    const Vec3 up = frame.rotation.row(1).head<3>();
    Vec4 plane;
    plane << up, (origin.y() - height) / unit_;
    if (up.norm() < 1e-6 || up.dot(eye_) + plane.w() <= 0.0) return;
    floor_plane_ = plane / up.norm();
}

void Stage::raise_walls(Box walls, bool has_floor) {
    constexpr double kOutOfSight = 1e4;
    for (Vec4* corner : {&walls.min, &walls.max})
        *corner = ((*corner - frame_ * in_slice(origin_)) / unit_)
                      .cwiseMax(-kOutOfSight)
                      .cwiseMin(kOutOfSight);
    if (has_floor) walls.min.y() = -kOutOfSight;
    walls_ = walls;
}

void Stage::aim_sun(std::span<const GpuSlicer::Section> sections, int shadow_size) {
    Box box;
    for (const GpuSlicer::Section& section : sections) {
        const Vec4 sphere = placement(section);
        if (sphere.head<3>().norm() - sphere.w() > kShadowRange) continue;
        box.add((sphere.array() - sphere.w()).max(-kShadowRange).matrix());
        box.add((sphere.array() + sphere.w()).min(kShadowRange).matrix());
    }
    if (!box.min.allFinite()) box = {-Vec4::Ones(), Vec4::Ones()};

    const glm::dvec3 centre = to_glm(box.centre().head<3>());
    const double r = std::max(1e-3, box.size().head<3>().norm() / 2.0);
    sun_to_clip_ = from_glm(glm::ortho(-r, r, -r, r, -r, r) *
                            glm::lookAt(centre, centre - to_glm(sun_direction()), {0.0, 1.0, 0.0}));
    shadow_texel_ = 2.0 * r / shadow_size;
    if (!has_floor()) return;

    const Vec3 up = floor_plane_.head<3>();
    const double half = std::max(0.5, r + 0.05);
    floor_to_clip_ =
        from_glm(glm::ortho(-half, half, -half, half, -half, half) *
                 glm::lookAt(centre, centre + to_glm(up), to_glm(up.unitOrthogonal())));
    floor_width_ = 2.0 * half;
}

Vec4 Stage::placement(const GpuSlicer::Section& section) const {
    return (Vec4() << section.centre - origin_, section.radius).finished() / unit_;
}

void Stage::set_for_sun(const Program& program) const {
    program.set("to_clip", sun_to_clip_);
    program.set("floor_plane", floor_plane_);
}

void Stage::set_for_floor(const Program& program) const {
    program.set("to_clip", floor_to_clip_);
    program.set("floor_plane", floor_plane_);
}

void Stage::set_for_camera(const Program& program) const {
    Mat4 clip_to_texture = Mat4::Identity() / 2.0;
    clip_to_texture.col(3) << 0.5, 0.5, 0.5, 1.0;

    program.set("to_clip", camera_to_clip_);
    program.set("from_clip", Mat4(camera_to_clip_.inverse()));
    program.set("eye", eye_);
    program.set("sun", sun_direction());
    program.set("to_shadow", Mat4(clip_to_texture * sun_to_clip_));
    program.set("to_contact", Mat4(clip_to_texture * floor_to_clip_));
    program.set("is_anaglyph", is_anaglyph_ ? 1 : 0);
    program.set("shadow_texel", shadow_texel_);
    program.set("floor_plane", floor_plane_);
    program.set("to_world", frame_.rotation);
    program.set("grid_scale", grid_scale_);
    program.set("grid_origin", grid_origin_);
    program.set("grid_fade", grid_fade_);
    program.set("has_walls", walls_ ? 1 : 0);
    if (!walls_) return;
    program.set("walls_min", walls_->min);
    program.set("walls_max", walls_->max);
}

}  // namespace choron
