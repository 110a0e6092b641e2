#pragma once

#include <array>

#include "render/camera.h"

namespace choron {

/// The view, in the form in which a person steers it: six angles, an offset and a camera.
class Viewpoint {
public:
    Viewpoint(const View& view, const Snapshot& snapshot);

    View view() const { return {rotation_from_angles(angles), pivot_, offset, camera_}; }

    /// Takes on a view. If that has no camera, the present one stays.
    void show(const View& view);

    /// From the slice's coordinates to the world's.
    Frame frame() const { return view().frame(); }
    const Camera& camera() const { return camera_; }

    /// How far the scene reaches from the pivot, and so a fair range for the offset.
    double reach() const { return reach_; }

    /// Adds to one of the angles, which stay between -pi and pi.
    void turn(Plane plane, double angle);

    /// Starts a quarter turn in XW, about the point of the slice that is nearest to this one.
    void swing_round(const Vec4& point);

    /// Lets the spinning planes turn on.
    void advance(double seconds);

    /// Each takes a pointer's motion, in halves of the picture's height.
    void orbit(const Vec2& motion);
    void pan(const Vec2& motion);

    /// Each takes a scroll's notches.
    void zoom(double notches);
    void slide(double notches);

    Bivector angles;  ///< radians, for `rotation_from_angles`
    double offset = 0.0;
    std::array<bool, 6> is_spinning{};
    double spin_rate = radians(20.0);  ///< a second

private:
    Vec4 pivot_;
    Camera camera_;
    double reach_;
    double swing_left_ = 0.0;  ///< radians
};

}  // namespace choron
