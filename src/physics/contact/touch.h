#pragma once

#include <compare>

#include "snapshot/snapshot.h"

namespace choron {

/// Contacts are made for what comes within this part of a solid's `contact_scale`.
inline constexpr double kContactMargin = 0.1;

/// Names a piece within its body. The largest part of a piece that is cut keeps its id.
using PieceId = int;

/// Names the parts of two hulls that meet: an edge and a triangle, or else a point and a marker.
struct Features {
    static constexpr int kSurface = -1;  ///< the point is against the other's surface
    static constexpr int kOverlap =
        -2;  ///< it is buried; a touch then has the way out for its force

    int first = 0;
    int second = kSurface;

    auto operator<=>(const Features&) const = default;
};

/// A contact that pushed in the last step. Its force is the next step's first guess.
struct Touch {
    /// What a piece touches. A wall or the floor has a negative id.
    struct Other {
        BodyId body = 0;
        PieceId piece = 0;

        auto operator<=>(const Other&) const = default;
    };

    Other other;
    Features features;
    Vec4 force = Vec4::Zero();
    double depth = 0.0;  ///< by which the step left the two in each other
};

}  // namespace choron
