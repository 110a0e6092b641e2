#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "math/types.h"

namespace choron {

/// A 3D model's own colours as a solid texture, so that they hold on any mesh of it and through any
/// cut. Each voxel has the colour of the nearest part of the model's surface.
struct Paint {
    using Voxel = std::array<std::uint8_t, 3>;  ///< sRGB

    static constexpr int kMostSide = 160;

    /// Where a point of the solid at rest is among the voxels, the first of which ends at 1.
    Vec3 place_of(const Vec4& rest) const;

    /// From 0 to 1.
    Vec3 colour_at(const Vec4& rest) const;

    bool operator==(const Paint&) const = default;

    std::array<int, 3> size{1, 1, 1};
    std::vector<Voxel> voxels;  ///< x runs fastest
    Vec3 centre = Vec3::Zero();
    double spacing = 1.0;

    // How the model was carried into w, which `place_of` undoes.
    double growth = 0.0;  ///< for each metre
    double twist = 0.0;   ///< in radians for each metre
    bool is_revolved = false;
};

}  // namespace choron
