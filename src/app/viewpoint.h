#pragma once

#include <optional>

#include "render/camera.h"

namespace choron {

/// The view, in the form in which a person steers it: six angles, an offset and a camera.
class Viewpoint {
public:
    /// Where the selected body is.
    struct Focus {
        Vec4 centre;
        bool meets_slice;
    };

    Viewpoint(const View& view, const Snapshot& snapshot);

    View view() const { return {rotation_from_angles(angles), pivot_, offset, camera_}; }

    /// Both take on a view, at once or in about half a second. If that has no camera, the present
    /// one stays.
    void show(const View& view);
    void glide_to(View goal);
    bool is_gliding() const { return glide_.has_value(); }

    /// From the slice's coordinates to the world's.
    Frame frame() const { return view().frame(); }
    const Camera& camera() const { return camera_; }

    /// Of the scene as it started, about the pivot. It is a fair range for the offset.
    double scene_radius() const { return scene_radius_; }

    /// The slice is all x for which normal . x is this.
    double level() const { return view().normal().dot(pivot_) + offset; }
    void set_level(double wanted);

    /// Adds to one of the angles, which stay between -pi and pi.
    void turn(Plane plane, double angle);

    /// Glides to the next quarter turn in one of the view's own planes. `sign` is 1 or -1.
    void snap(Plane plane, double sign);

    /// Glides to the nearest view whose slice leaves out this axis of the world.
    void look_along(int axis);

    /// Snaps in XW, about the point of the slice that is nearest to this one.
    void swing_round(const Vec4& point);

    /// Both bring the `focus` to the middle of the picture and into the slice. Following keeps it
    /// there, until the person slides or pans.
    void find();
    void set_following(bool follows);
    bool is_following() const;

    /// Glides, spins and follows.
    void advance(double seconds);

    /// Each takes a pointer's motion, in halves of the picture's height.
    void orbit(const Vec2& motion);
    void pan(const Vec2& motion);

    /// Each takes a scroll's notches.
    void zoom(double notches);
    void slide(double notches);

    Bivector angles;  ///< radians, for `rotation_from_angles`
    double offset = 0.0;
    Bivector spin = Bivector::Zero();  ///< in each plane, as a multiple of the rate
    double spin_rate = radians(20.0);  ///< a second
    std::optional<Focus> focus;
    bool turns_about_focus = true;  ///< while that meets the slice

private:
    struct Glide {
        View from;
        View to;
        double part = 0.0;
    };

    void place(const View& view);
    void pivot_on(const Vec4& point);
    void prepare_to_turn();
    void glide_to_rotation(const Mat4& rotation);
    void spin_on(double seconds);
    void chase(const Vec4& point, double seconds);

    Vec4 pivot_;
    Camera camera_;
    double scene_radius_;
    std::optional<Glide> glide_;
    double chase_seconds_ = 0.0;  ///< that are left
};

}  // namespace choron
