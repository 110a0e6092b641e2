#include "render/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace choron {

// After viridis (van der Walt and Smith 2015), with a lighter start that still shows in shade.
Vec3 ramp_colour(double part) {
    static constexpr std::array<Colour, 5> kStops{{{0.31F, 0.08F, 0.44F},
                                                   {0.22F, 0.38F, 0.68F},
                                                   {0.13F, 0.60F, 0.58F},
                                                   {0.40F, 0.80F, 0.38F},
                                                   {0.99F, 0.91F, 0.15F}}};
    const double place = 4.0 * (part > 0.0 ? std::min(part, 1.0) : 0.0);
    const int stop = std::min(static_cast<int>(place), 3);
    const Vec3 low = to_vector(kStops[stop]);
    return low + (place - stop) * (to_vector(kStops[stop + 1]) - low);
}

// Okabe and Ito 2008.
Vec3 label_colour(std::size_t index) {
    static constexpr std::array<Colour, kLabelColours> kColours{{{0.90F, 0.62F, 0.00F},
                                                                 {0.34F, 0.71F, 0.91F},
                                                                 {0.00F, 0.62F, 0.45F},
                                                                 {0.94F, 0.89F, 0.26F},
                                                                 {0.00F, 0.45F, 0.70F},
                                                                 {0.84F, 0.37F, 0.00F},
                                                                 {0.80F, 0.47F, 0.65F}}};
    return to_vector(kColours[index % kColours.size()]);
}

ColourScale ColourScale::of(Quantity quantity) {
    using Tick = std::string_view;
    static constexpr std::array<Tick, 4> kStrains{"0.1%", "1%", "10%", "100%"};
    static constexpr std::array<Tick, 4> kSpeeds{"0.01", "0.1", "1", "10"};
    static constexpr std::array<Tick, 3> kDepths{"low", "middle", "high"};
    switch (quantity) {
        case Quantity::kStrain: return {"Largest stretch", kStrains, 1e-3, 1.0, true};
        case Quantity::kSpeed: return {"Speed, in m/s", kSpeeds, 0.01, 10.0, true};
        default: return {"Place in the body's own w", kDepths, 0.0, 1.0, false};
    }
}

double ColourScale::part(double value) const {
    if (!is_logarithmic) return (value - least) / (most - least);
    return std::log(std::max(value, least) / least) / std::log(most / least);
}

}  // namespace choron
