#pragma once

#include <optional>

#include "snapshot/snapshot.h"
#include "snapshot/view.h"

namespace choron {

using Vec2 = Eigen::Vector2d;

/// A picture's size in pixels.
struct Extent {
    int width = 1;
    int height = 1;

    double aspect() const { return static_cast<double>(width) / height; }
    bool operator==(const Extent&) const = default;
};

/// Pixels of a picture, counted from its bottom left.
struct PixelArea {
    int x = 0;
    int y = 0;
    Extent extent;
};

/// A camera looking at a picture of some shape. Points of the picture run from (-1, -1) at the
/// bottom left to (1, 1). A tall picture is as wide as a square one, so that bodies stay in it.
class Lens {
public:
    Lens(const Camera& camera, double aspect);

    const Vec3& right() const { return right_; }
    const Vec3& up() const { return up_; }
    const Vec3& forward() const { return forward_; }

    /// Half the picture's width and height, at unit depth.
    const Vec2& half_size() const { return half_size_; }

    /// Its direction has unit depth, so `at(t)` lies at depth t.
    Ray ray_through(const Vec2& point) const;

    double depth_of(const Vec3& x) const { return (x - eye_).dot(forward_); }

    /// Where a point appears, unless it is behind the eye.
    std::optional<Vec2> project(const Vec3& x) const;

private:
    Vec3 eye_;
    Vec3 forward_;
    Vec3 right_;
    Vec3 up_;
    Vec2 half_size_;
};

}  // namespace choron
