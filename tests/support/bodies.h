#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "support/scenes.h"

// For scenes of several bodies.

namespace choron::test {

inline constexpr std::string_view kCoarseBox = "{ type = 'box', cells = [2, 2, 2, 2] }";

inline std::string toml(const Vec4& v) {
    return fmt::format("[{}, {}, {}, {}]", v[0], v[1], v[2], v[3]);
}

/// A [[body]] table.
inline std::string body(std::string_view kind, const Vec4& position, std::string_view more = "",
                        std::string_view shape = kCoarseBox) {
    return fmt::format("[[body]]\nkind = '{}'\nshape = {}\nposition = {}\n{}\n", kind, shape,
                       toml(position), more);
}

/// A line for such a table.
inline std::string random_rotation(Random& random) {
    std::string text = "rotation = [";
    for (const std::string_view plane : kPlaneNames)
        text += fmt::format("{{ plane = '{}', degrees = {} }},", plane, 180.0 * random.uniform());
    return text + "]";
}

inline Scene scene_of(std::string_view world, const std::string& bodies) {
    return parse_scene(fmt::format("[world]\n{}\n{}", world, bodies), "test.toml");
}

inline BodyMeasures nth(const Simulation& simulation, int index) {
    return measure(simulation.world.state.bodies.at(index));
}

/// Takes more steps, and returns the deepest penetration after any tenth one.
inline double deepest_in_run(Simulation& simulation, int steps) {
    double deepest = 0.0;
    for (int step = 1; step <= steps; ++step) {
        simulation.step();
        if (step % 10 == 0) deepest = std::max(deepest, max_penetration(simulation.world.state));
    }
    EXPECT_EQ(simulation.world.state.recoveries, 0);
    return deepest;
}

/// Over the edges of all elements.
inline double mean_edge_length(const State& state) {
    double sum = 0.0;
    double count = 0.0;
    for (const Body& own : state.bodies) {
        for (const Piece& piece : own.pieces) {
            const SolidMesh& mesh = piece.solid->mesh;
            for (int e = 0; e < mesh.element_count(); ++e) {
                const std::span<const int> corners = piece.solid->corners(e);
                for (std::size_t i = 0; i < corners.size(); ++i) {
                    for (std::size_t j = 0; j < i; ++j, ++count)
                        sum +=
                            (mesh.vertices.col(corners[i]) - mesh.vertices.col(corners[j])).norm();
                }
            }
        }
    }
    return sum / count;
}

}  // namespace choron::test
