#pragma once

#include <span>
#include <string_view>

#include "bodies/look.h"
#include "math/types.h"
#include "snapshot/display.h"

// Colours that mean something, in sRGB. All stay apart for colour-blind people.

namespace choron {

inline Vec3 to_vector(const Colour& colour) {
    return Eigen::Vector3f(colour.data()).cast<double>();
}

/// Of what lies below the slice, and above it.
inline constexpr Colour kBelowTint{0.10F, 0.38F, 1.00F};
inline constexpr Colour kAboveTint{1.00F, 0.48F, 0.04F};

/// Of x, y, z and w.
inline constexpr std::array<Colour, 4> kAxisPaints{
    {{0.94F, 0.51F, 0.35F}, {0.35F, 0.80F, 0.67F}, {0.48F, 0.64F, 1.00F}, {1.00F, 0.81F, 0.25F}}};

/// Of the plates that words stand on.
inline Vec4 plate_colour(double opacity = 0.82) {
    return {0.11, 0.12, 0.16, opacity};
}

/// From dark at 0 to light at 1.
Vec3 ramp_colour(double part);

/// For things that are only to be told apart. They repeat after `kLabelColours`.
inline constexpr int kLabelColours = 7;
Vec3 label_colour(std::size_t index);

/// How a quantity is laid along the ramp. The scales are fixed, so a film's colours hold still.
struct ColourScale {
    static ColourScale of(Quantity quantity);

    double part(double value) const;

    std::string_view title;
    std::span<const std::string_view> ticks;  ///< evenly spread, from end to end
    double least;
    double most;
    bool is_logarithmic;
};

}  // namespace choron
