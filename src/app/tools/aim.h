#pragma once

#include <cmath>
#include <optional>

#include "app/input.h"

namespace choron {

/// Where the pointer is, in one pane of the picture, and which keys are held.
struct Aim {
    Pane pane;
    Lens lens;
    Vec2 point;
    Modifiers modifiers;

    Ray ray() const { return lens.ray_through(point); }

    /// The same ray in the world.
    Vec4 eye() const { return pane.frame * in_slice(ray().origin); }
    Vec4 direction() const { return pane.frame.rotation * in_slice(ray().direction); }

    /// A point of the lens in halves of the pane's height, which are the same across and up.
    Vec2 aspect_corrected(const Vec2& own) const {
        return own.cwiseProduct(lens.half_size()) / lens.half_size().y();
    }

    /// Where the ray meets the plane that faces the eye through a point of the world.
    Vec4 at_depth_of(const Vec4& x) const {
        return pane.frame * in_slice(ray().at(lens.depth_of((pane.frame.inverse() * x).head<3>())));
    }

    /// Where it meets a level of y in the world, if it does so in front of the eye and steeply
    /// enough.
    std::optional<Vec4> at_height(double y) const {
        const Vec4 way = direction();
        const double distance = (y - eye().y()) / way.y();
        if (std::abs(way.y()) < 0.04 || distance <= 0.0) return std::nullopt;
        return eye() + distance * way;
    }
};

}  // namespace choron
