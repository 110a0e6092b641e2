#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "materials/spline.h"

namespace choron {

/// Files store these numbers, so new ones go last.
enum class Model : std::uint8_t {
    kArap,
    kCorotational,
    kStvk,
    kHencky,
    kSethHill,
    kHill,
    kNeoHookean,
    kNeoHookeanOgden,
    kStableNeoHookean,
    kSts,
    kOgden,
    kMooneyRivlin,
    kSpline,
};

inline constexpr std::array<std::string_view, 13> kModelNames{"arap",
                                                              "corotational",
                                                              "stvk",
                                                              "hencky",
                                                              "seth-hill",
                                                              "hill",
                                                              "neo-hookean",
                                                              "neo-hookean-ogden",
                                                              "stable-neo-hookean",
                                                              "sts",
                                                              "ogden",
                                                              "mooney-rivlin",
                                                              "spline"};

inline constexpr std::array<std::string_view, kModelNames.size()> kModelSummaries{
    "As rigid as possible: the fastest, and it never bulges",
    "Linear, but free to turn",
    "Stiffens when stretched, but gives way when crushed",
    "Linear in the logarithm: soft when stretched, hard when crushed",
    "Anything between those three, by its exponent",
    "Stiffens both ways, by a choice of strain measure",
    "The classic rubber",
    "The same, but harder to swell",
    "A rubber that needs no help through inversion",
    "Soft tissue, which stiffens sharply",
    "Rubber as a sum of powers",
    "Rubber that also resists a change of areas",
    "Any curves at all: drawn, or fitted to pokes"};

/// The `hill` model's measures of strain. models/hill.h has their formulas.
enum class StrainMeasure : std::uint8_t { kBalanced, kBalancedSquare, kSinh };

inline constexpr std::array<std::string_view, 3> kStrainMeasureNames{"balanced", "balanced-square",
                                                                     "sinh"};

/// What the strain colours and the panel take for a material that does not tear.
inline constexpr double kUsualTearStretch = 1.5;

/// What single models take besides the moduli. None of it changes the response to small strains.
struct ModelParameters {
    struct OgdenTerm {
        double exponent;
        double weight;  ///< its part of the shear modulus is this over the sum of all

        bool operator==(const OgdenTerm&) const = default;
    };

    double exponent = 0.5;                                 ///< seth-hill
    StrainMeasure strain = StrainMeasure::kBalanced;       ///< hill
    double stiffening = 1.0;                               ///< sts: mu4 / mu
    std::vector<OgdenTerm> terms{{1.5, 0.9}, {5.0, 0.1}};  ///< ogden
    double pair_share = 0.2;  ///< mooney-rivlin: C2's part of the shear modulus

    /// spline: the shapes of f', g' and h'. g may have no points.
    SplinePoints f{{0.25, -1.1}, {0.5, -0.6}, {0.75, -0.265}, {1, 0},
                   {1.5, 0.47},  {2, 0.95},   {3, 2.1}};
    SplinePoints g;
    SplinePoints h{{0.25, -0.75}, {0.5, -0.5}, {1, 0}, {2, 1}, {3, 2}};

    bool operator==(const ModelParameters&) const = default;
};

struct Material {
    Model model = Model::kArap;
    double density = 1000.0;  ///< kg/m^4
    double young = 1e5;       ///< J/m^4, the 4D pascal
    double poisson = 0.2;     ///< below 1/3, where a 4D solid becomes incompressible

    double bending = 1.0;  ///< of a sheet, in J/m; its density and young are per 3D volume

    /// It tears where it is stretched to this many times its rest length.
    double tear_stretch = std::numeric_limits<double>::infinity();

    /// In simple tension it flows once it is strained so far, and that limit rises by `hardening`
    /// for each unit of strain that it has flowed.
    double yield_strain = std::numeric_limits<double>::infinity();
    double hardening = 0.0;

    ModelParameters parameters;

    /// Rayleigh's damping, C = alpha M + beta K, in 1/s and in s. A body's first material sets
    /// them for all of it.
    double mass_damping = 0.5;
    double stiffness_damping = 0.005;

    /// The share of its speed with which it leaves a blow that is too quick for the step to follow.
    std::optional<double> restitution;

    std::string region;  ///< the name of the part of a body that has it; the first has none

    bool yields() const { return std::isfinite(yield_strain); }

    /// The Poisson's ratio that it really has. ARAP never narrows.
    double lateral_contraction() const { return model == Model::kArap ? 0.0 : poisson; }

    /// Lame's parameters. In 4D lambda = 2 mu nu / (1 - 3 nu), where 3D has 1 - 2 nu.
    double mu() const { return young / (2.0 * (1.0 + lateral_contraction())); }
    double lambda() const {
        return 2.0 * mu() * lateral_contraction() / (1.0 - 3.0 * lateral_contraction());
    }

    /// The modulus that the solver's matrix takes: that of a pressure wave, and at least ARAP's.
    double stiffness() const { return 2.0 * mu() + std::max(0.0, lambda()); }

    bool operator==(const Material&) const = default;
};

inline bool are_all_arap(const std::vector<Material>& materials) {
    return std::ranges::all_of(materials,
                               [](const Material& each) { return each.model == Model::kArap; });
}

}  // namespace choron
