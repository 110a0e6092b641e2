#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "math/types.h"

namespace choron {

/// A picture in sRGB. One that could not be read is a white pixel.
struct Texture2D {
    /// Any format that stb_image knows.
    static Texture2D of_bytes(std::string_view bytes);

    /// By its name in a model file, which may be a path on its author's machine. Warns if it is
    /// not there.
    static Texture2D named_in(const std::filesystem::path& model, std::string name);

    /// It repeats, and (0, 0) is its bottom left.
    Eigen::Array3f at(const Eigen::Vector2f& uv) const;

    int width = 1;
    int height = 1;
    std::vector<std::uint8_t> bytes{255, 255, 255};
};

/// A polygon's colour at one of its corners: a tint in sRGB, times any texture.
struct Swatch {
    static constexpr float kUnpainted = 0.8F;

    Eigen::Array3f tint = Eigen::Array3f::Constant(kUnpainted);
    Eigen::Vector2f uv = Eigen::Vector2f::Zero();
    int texture = -1;
};

}  // namespace choron
