#pragma once

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/tools/aim.h"
#include "app/tools/sketch.h"

namespace choron {

/// A point that the pointer carries through all four dimensions. It is kept in the slice's
/// coordinates, so it comes along when the slice slides or turns.
class Hand {
public:
    Hand(Vec4 place, const Aim& aim) : place_(std::move(place)), pointer_(aim.point) {}

    /// Its w is the distance from the slice.
    const Vec4& place() const { return place_; }

    /// Up is along the slice's normal with Shift, and away from the eye with Ctrl.
    void drag(const Aim& aim) {
        const Vec2 moved = aim.aspect_corrected(aim.point - std::exchange(pointer_, aim.point));
        const int up = aim.modifiers.shift ? 3 : (aim.modifiers.control ? 2 : 1);
        move(aim.lens, moved.x() * Vec4::UnitX() + moved.y() * Vec4::Unit(up));
    }

    void scroll(const Aim& aim, double notches) {
        constexpr double kNotch = 0.05;
        move(aim.lens, kNotch * notches * Vec4::UnitW());
    }

    void label(Sketch& sketch) const {
        const std::optional<Vec2> point = sketch.lens().project(place_.head<3>());
        if (point && std::abs(place_.w()) >= 0.005)
            sketch.label(*point, fmt::format("{:+.2f} m off the slice", place_.w()));
    }

private:
    /// By halves of the picture's height: to the right, up, away, and along the normal.
    void move(const Lens& lens, const Vec4& motion) {
        const double unit = lens.depth_of(place_.head<3>()) * lens.half_size().y();
        const Vec3 from_eye = place_.head<3>() - lens.ray_through(Vec2::Zero()).origin;
        place_.head<3>() += unit * (motion[0] * lens.right() + motion[1] * lens.up()) +
                            std::expm1(motion[2] * lens.half_size().y()) * from_eye;
        place_.w() += unit * motion[3];
    }

    Vec4 place_;
    Vec2 pointer_;
};

}  // namespace choron
