#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <string_view>

#include "scene/load.h"
#include "scene/simulation.h"
#include "world/measures.h"

namespace choron::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Lines for a [world] table with nothing in it but the bodies.
inline constexpr std::string_view kFreeSpace = "floor = false\ngravity = [0, 0, 0, 0]\n";

/// A line for a [[body]] table: a unit tesseract of 1,944 elements.
inline constexpr std::string_view kSmallBox = "shape = { type = 'box', cells = [3, 3, 3, 3] }\n";

/// The same for one regular pentachoron. Its edges are sqrt 8, and its corners sqrt 3.2 from its
/// centre.
inline constexpr std::string_view kOnePentachoron =
    "shape = { type = 'mesh', pentachora = [[0, 1, 2, 3, 4]], vertices = [[1, 1, 1, 0], "
    "[1, -1, -1, 0], [-1, 1, -1, 0], [-1, -1, 1, 0], [0, 0, 0, 2.23606797749979]] }\n";

/// Those that a small body is stepped by. The GPU's would leave it to the first.
inline constexpr std::span<const std::string_view> kCpuSolvers(kSolverNames.data(), 3);

/// A scene with one body, from the lines of its two tables.
Scene one_body(std::string_view world, std::string_view body);

/// Takes more steps, expects none to diverge, and measures the first body.
BodyMeasures run(Simulation& simulation, int steps);
BodyMeasures run(const Scene& scene, int steps);

/// The hash of the state after a run on so many threads.
std::uint64_t hash_after(const Scene& scene, int steps, int threads);

Piece& first_piece(Simulation& simulation);

/// The message of the `Error` that the work throws, or "no error".
std::string error_of(const std::function<void()>& work);

/// Seeded numbers.
class Random {
public:
    explicit Random(unsigned seed = 2024) : engine_(seed) {}

    double uniform(double min = -1.0, double max = 1.0);
    Points points(Eigen::Index count);
    Vec4 direction();
    Bivector bivector();
    Mat4 rotation();

private:
    std::mt19937 engine_;
};

}  // namespace choron::test
