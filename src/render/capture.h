#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "render/targets.h"
#include "snapshot/gesture.h"

namespace choron {

struct Image {
    using Pixel = std::array<std::uint8_t, 3>;  ///< sRGB

    Extent extent;
    std::vector<Pixel> pixels;         ///< row by row, from the top
    std::vector<std::uint8_t> alphas;  ///< the same, or none if it is opaque
};

Image read_pixels(const Canvas& picture, bool has_alpha = false);

/// Draws one picture at fine quality. It needs a current context.
Image capture(const Snapshot& snapshot, const View& view, Extent extent,
              const Gesture& gesture = {}, const Display& display = {});

std::string encode_png(const Image& image);

}  // namespace choron
