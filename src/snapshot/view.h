#pragma once

#include <optional>
#include <string>

#include "math/hyperplane.h"
#include "snapshot/snapshot.h"

namespace choron {

/// A direction in the slice, in radians: round the y axis from z towards x, and up from level.
struct Bearing {
    static Bearing of(const Vec3& arm);

    Vec3 direction() const;

    double heading;
    double pitch;
};

/// A 3D camera that stands in the slice, with y up.
struct Camera {
    Vec3 eye{0.0, 2.0, 5.0};
    Vec3 target = Vec3::Zero();
    double fov = 35.0;  ///< vertical, in degrees

    bool operator==(const Camera&) const = default;
};

/// Which 3D slice of the world is shown, and from where.
struct View {
    Mat4 rotation = Mat4::Identity();  ///< the slice's x, y and z axes and its normal, as columns
    Vec4 pivot = Vec4::Zero();         ///< what the rotation turns about
    double offset = 0.0;               ///< from the pivot to the slice, along the normal
    std::optional<Camera> camera;      ///< if absent, one is fitted to the scene

    Vec4 normal() const { return rotation.col(3); }

    /// From the slice's coordinates to the world's. The slice is w = 0, and the pivot keeps its
    /// x, y and z however the view turns.
    Frame frame() const {
        const Vec4 pivot_in_slice(pivot.x(), pivot.y(), pivot.z(), -offset);
        return {rotation, pivot - rotation * pivot_in_slice};
    }

    bool operator==(const View&) const = default;
};

/// One of the world's axes, or its opposite.
struct SignedAxis {
    char letter;
    double sign;
};

/// The one that a unit vector lies along, if its other parts are zero to two decimals.
std::optional<SignedAxis> axis_along(const Vec4& direction);

/// A unit vector in words: "w", "-x" or "0.87 w - 0.50 x". Its largest parts come first, and
/// `most` of them at most.
std::string direction_name(const Vec4& direction, int most = 4);

/// A view to come back to.
struct Bookmark {
    static constexpr std::size_t kMost = 100;  ///< in a scene

    std::string name;
    View view;
};

/// The view a fraction of the way to one that is near it.
View between(const View& from, const View& to, double fraction);

/// The view's own camera, or else one that takes in all the bodies.
Camera camera_for(const View& view, const Snapshot& snapshot);

/// The same for a film that starts like this. It also takes in the floor under each body.
Camera steady_camera_for(const View& view, Snapshot start);

/// A view that is not turned and has no pivot gets the camera's target as one, so that what it
/// shows stays in sight when it turns. The picture stays the same.
View centred_on_target(View view, const Camera& camera);

}  // namespace choron
