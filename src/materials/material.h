#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace choron {

enum class Model : std::uint8_t { kArap };

inline constexpr std::array<std::string_view, 1> kModelNames{"arap"};

/// What the strain colours and the panel take for a material that does not tear.
inline constexpr double kUsualTearStretch = 1.5;

struct Material {
    Model model = Model::kArap;
    double density = 1000.0;  ///< kg/m^4
    double young = 1e5;       ///< J/m^4, the 4D pascal
    double poisson = 0.2;     ///< below 1/3, where a 4D solid becomes incompressible

    double bending = 1.0;  ///< of a sheet, in J/m; its density and young are per 3D volume

    /// It tears where it is stretched to this many times its rest length.
    double tear_stretch = std::numeric_limits<double>::infinity();

    /// The shear modulus.
    double mu() const { return young / (2.0 * (1.0 + poisson)); }

    bool operator==(const Material&) const = default;
};

}  // namespace choron
