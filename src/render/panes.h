#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <vector>

#include "render/camera.h"

namespace choron {

/// A part of the picture, with a slice and a camera of its own.
struct Pane {
    enum class Channels : std::uint8_t { kAll, kRed, kCyan };

    Eigen::AlignedBox2d area{Vec2::Zero(), Vec2::Ones()};  ///< from the picture's bottom left
    double offset = 0.0;                                   ///< from the view's own slice
    Frame frame;
    Camera camera;
    Channels channels = Channels::kAll;

    PixelArea pixels(Extent picture) const;
};

/// The display's own, or else one at which the strip spans a body of the middle size.
double strip_spacing(const Display& display, const Snapshot& snapshot);

/// One for each slice of a strip, in reading order from low to high, and that for each eye.
std::vector<Pane> panes_of(const Display& display, const Snapshot& snapshot, const Frame& frame,
                           const Camera& camera);

}  // namespace choron
