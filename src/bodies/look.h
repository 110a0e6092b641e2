#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace choron {

/// A solid pattern, fixed to a body's 4D rest coordinates. shaders/body.frag paints them.
enum class Pattern : std::uint8_t { kGrid, kGradient, kMarble, kPlain, kMelon, kStrain, kModel };

inline constexpr std::array<std::string_view, 7> kPatternNames{
    "grid", "gradient", "marble", "plain", "melon", "strain", "model"};

/// How a surface takes the light.
enum class Finish : std::uint8_t { kAuto, kJelly, kRubber, kCloth, kStone };

inline constexpr std::array<std::string_view, 5> kFinishNames{"auto", "jelly", "rubber", "cloth",
                                                              "stone"};

/// Red, green and blue in sRGB, from 0 to 1.
using Colour = std::array<float, 3>;

struct Look {
    Pattern pattern = Pattern::kGrid;
    Colour colour{};  ///< at the body's low end in w, or a melon's rind
    Colour accent{};  ///< at its high end, or the veins of marble, or a melon's flesh
    Finish finish = Finish::kAuto;
    bool is_hidden = false;  ///< it is not drawn, but acts as ever

    bool operator==(const Look&) const = default;
};

/// The look of a scene's nth body, unless it is given another. Each grows lighter along w, and
/// the five stay apart in every kind of colour blindness.
inline Look default_look(int body) {
    constexpr std::array<std::array<Colour, 2>, 5> kPalette{{
        {{{0.86F, 0.12F, 0.32F}, {1.00F, 0.62F, 0.14F}}},
        {{{0.12F, 0.28F, 0.95F}, {0.22F, 0.74F, 0.98F}}},
        {{{0.05F, 0.68F, 0.52F}, {0.70F, 0.98F, 0.80F}}},
        {{{0.30F, 0.08F, 0.50F}, {0.72F, 0.30F, 0.68F}}},
        {{{0.95F, 0.72F, 0.08F}, {1.00F, 0.97F, 0.50F}}},
    }};
    const auto& [colour, accent] = kPalette[body % kPalette.size()];
    return {Pattern::kGrid, colour, accent};
}

}  // namespace choron
