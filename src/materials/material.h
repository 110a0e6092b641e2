#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace choron {

enum class Model : std::uint8_t { kArap };

inline constexpr std::array<std::string_view, 1> kModelNames{"arap"};

struct Material {
    Model model = Model::kArap;
    double density = 1000.0;  ///< kg/m^4
    double young = 1e5;       ///< J/m^4, the 4D pascal
    double poisson = 0.2;     ///< below 1/3, where a 4D solid becomes incompressible

    /// The shear modulus.
    double mu() const { return young / (2.0 * (1.0 + poisson)); }

    bool operator==(const Material&) const = default;
};

}  // namespace choron
