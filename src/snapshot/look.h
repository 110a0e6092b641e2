#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace choron {

/// A solid pattern, fixed to a body's 4D rest coordinates. shaders/body.frag paints them.
enum class Pattern : std::uint8_t { kGrid, kGradient, kMarble, kPlain, kMelon, kStrain };

inline constexpr std::array<std::string_view, 6> kPatternNames{"grid",  "gradient", "marble",
                                                               "plain", "melon",    "strain"};

/// Red, green and blue in sRGB, from 0 to 1.
using Colour = std::array<float, 3>;

struct Look {
    Pattern pattern = Pattern::kGrid;
    Colour colour{};  ///< at the body's low end in w, or a melon's rind
    Colour accent{};  ///< at its high end, or the veins of marble, or a melon's flesh
};

/// The look of a scene's nth body, unless it is given another.
inline Look default_look(int body) {
    constexpr std::array<std::array<Colour, 2>, 5> kPalette{{
        {{{0.93F, 0.16F, 0.38F}, {1.00F, 0.66F, 0.16F}}},
        {{{0.16F, 0.33F, 0.92F}, {0.12F, 0.82F, 0.76F}}},
        {{{0.04F, 0.56F, 0.42F}, {0.72F, 0.87F, 0.20F}}},
        {{{0.42F, 0.22F, 0.88F}, {0.96F, 0.44F, 0.76F}}},
        {{{0.92F, 0.46F, 0.08F}, {1.00F, 0.88F, 0.32F}}},
    }};
    const auto& [colour, accent] = kPalette[body % kPalette.size()];
    return {Pattern::kGrid, colour, accent};
}

}  // namespace choron
