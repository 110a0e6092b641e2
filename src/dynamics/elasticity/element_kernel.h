#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "materials/energy.h"

namespace choron {

/// Sixteen elements side by side, so that a vector load takes one number from each of several.
/// Unused lanes are all zero.
struct alignas(64) ElementBlock {
    static constexpr int kSize = PrincipalLanes::kSize;
    template <class T>
    using Lanes = std::array<T, kSize>;

    std::array<std::array<Lanes<float>, 4>, 4> Dm_inverse;  ///< [row][column]
    Lanes<float> weight;
    std::array<Lanes<std::uint16_t>, 5> corners;
    Lanes<std::uint16_t> material;

    /// Bit i is set if every lane's corner i is as in the block before. Its position then need not
    /// be gathered again, nor its force scattered yet.
    std::uint8_t kept_corners;
};

/// Returns the sum of weight |F - R|^2 / 2 over the elements, and adds its derivative to
/// `gradient`. Both arrays hold four floats for each vertex. Nothing is kept between calls.
/// In a sheet the last column of F is zero, and has no energy.
double arap_blocks(std::span<const ElementBlock> blocks, bool is_sheet, const float* x,
                   float* gradient);

/// The same for the sum of weight psi(F), in a solid whose elements have any of these energies.
double isotropic_blocks(std::span<const ElementBlock> blocks, std::span<const Energy> energies,
                        const float* x, float* gradient);

/// See `Elasticity::stretch_bound`.
double stretch_bound_of_blocks(std::span<const ElementBlock> blocks, const float* x);

}  // namespace choron
