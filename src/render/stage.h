#pragma once

#include <optional>
#include <span>

#include "render/camera.h"
#include "render/gpu_slicer.h"
#include "render/program.h"

namespace choron {

/// The camera, the sun and the floor of one picture, as the shaders want them.
///
/// Shaders work on "the stage": the slice's space, centred on the camera's target and scaled so
/// that the eye is one unit away. So a picture is the same at any place and scale.
class Stage {
public:
    Stage(const Frame& frame, const Camera& camera, double aspect, std::optional<double> floor);

    /// Fits the shadow map round the sections that are near enough to matter.
    void aim_sun(std::span<const GpuSlicer::Section> sections, int shadow_size);

    /// A section's centre and radius on the stage.
    Vec4 placement(const GpuSlicer::Section& section) const;

    void set_for_sun(const Program& program) const;
    void set_for_camera(const Program& program) const;

private:
    void lay_floor(const Frame& frame, double height);

    Vec3 origin_;
    double unit_;
    Vec3 eye_;
    Mat4 camera_to_clip_;
    Mat4 sun_to_clip_ = Mat4::Identity();
    double shadow_texel_ = 0.0;
    Vec4 floor_plane_ = Vec4::UnitW();
    Mat4 to_grid_ = Mat4::Zero();
    Vec4 grid_origin_ = Vec4::Zero();
    double grid_fade_ = 0.0;
};

}  // namespace choron
