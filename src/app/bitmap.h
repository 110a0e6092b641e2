#pragma once

#include <memory>
#include <string_view>

#include "render/camera.h"

namespace choron {

/// One of the program's own PNG or JPEG pictures, decoded.
struct Bitmap {
    explicit Bitmap(std::string_view bytes);

    Extent extent;
    std::unique_ptr<unsigned char, void (*)(void*)> pixels;  ///< RGBA, row by row from the top
};

}  // namespace choron
