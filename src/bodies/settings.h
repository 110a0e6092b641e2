#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "math/box.h"

namespace choron {

/// The first two run one algorithm, and differ in how they find elastic forces and apply the
/// factor.
enum class Solver : std::uint8_t {
    kProjective,  ///< floats, SIMD, threads and the packed factor
    kReference,   ///< doubles, JacobiSVD and cholmod_solve: the test twin and the baseline
    kNewton,      ///< the true Hessian, until it converges: the ground truth
    kGpu,         ///< the first, with the iterations of large islands in compute shaders
};

inline constexpr std::array<std::string_view, 4> kSolverNames{"projective", "reference", "newton",
                                                              "gpu"};

/// What holds for the whole world: a scene's [world] table.
struct Settings {
    Vec4 gravity{0.0, -9.81, 0.0, 0.0};
    double time_step = 1.0 / 60.0;
    int iterations = 10;
    Solver solver = Solver::kProjective;
    double damping = 0.0;               ///< 1/s, on deformation only
    std::optional<double> floor = 0.0;  ///< its height in y
    double friction = 0.5;              ///< between bodies that have none of their own

    /// Bodies stay inside. Where there is a floor, it takes the place of the lowest side.
    std::optional<Box> walls;
    bool contact = true;  ///< without it, bodies pass through each other and themselves

    bool operator==(const Settings&) const = default;
};

}  // namespace choron
