#pragma once

#include <optional>
#include <span>

#include "gl/program.h"
#include "render/gpu_slicer.h"
#include "render/panes.h"

namespace choron {

/// Towards the sun, in the slice.
Vec3 sun_direction();

/// The camera, the sun, the floor and the walls of one picture, as the shaders want them.
///
/// Shaders work on "the stage": the slice's space, centred on the camera's target and scaled so
/// that the eye is one unit away. So a picture is the same at any place and scale.
class Stage {
public:
    Stage(const Pane& pane, Extent extent, const Snapshot& snapshot);

    const Frame& frame() const { return frame_; }
    Extent extent() const { return extent_; }

    /// From the world to the stage, where w is the distance from the slice in the same unit.
    Points points(Points x) const;

    /// The length in the world that is 1 on the stage.
    double unit() const { return unit_; }

    bool has_floor() const { return floor_plane_ != Vec4::UnitW(); }

    /// Of the square of floor that takes contact shadows.
    double floor_width() const { return floor_width_; }

    /// Fits the shadows' maps round the sections that are near enough to matter.
    void aim_sun(std::span<const GpuSlicer::Section> sections, int shadow_size);

    /// A section's centre and radius on the stage.
    Vec4 placement(const GpuSlicer::Section& section) const;

    void set_for_sun(const Program& program) const;
    void set_for_floor(const Program& program) const;
    void set_for_camera(const Program& program) const;

private:
    void lay_floor(const Frame& frame, double height);
    void raise_walls(Box walls, bool has_floor);

    Frame frame_;
    Extent extent_;
    bool is_anaglyph_;
    Vec3 origin_;
    double unit_;
    Vec3 eye_;
    Mat4 camera_to_clip_;
    Mat4 sun_to_clip_ = Mat4::Identity();
    double shadow_texel_ = 0.0;
    Mat4 floor_to_clip_ = Mat4::Identity();
    double floor_width_ = 1.0;
    Vec4 floor_plane_ = Vec4::UnitW();
    double grid_scale_ = 1.0;
    Vec4 grid_origin_ = Vec4::Zero();
    double grid_fade_ = 0.0;
    std::optional<Box> walls_;  ///< with the world's axes, and the stage's origin and unit
};

}  // namespace choron
