#include "support/scenes.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/parallel.h"
#include "math/rotation.h"

namespace choron::test {

Scene one_body(std::string_view world, std::string_view body) {
    return parse_scene(fmt::format("[world]\n{}\n[[body]]\n{}", world, body), "test.toml");
}

BodyMeasures run(Simulation& simulation, int steps) {
    for (int i = 0; i < steps; ++i) simulation.step();
    EXPECT_EQ(simulation.world.state.recoveries, 0);
    return measure(simulation.world.state.bodies.front());
}

BodyMeasures run(const Scene& scene, int steps) {
    Simulation simulation(scene);
    return run(simulation, steps);
}

std::uint64_t hash_after(const Scene& scene, int steps, int threads) {
    Simulation simulation(scene);
    with_threads(threads, [&] { run(simulation, steps); });
    return simulation.world.state.hash();
}

Piece& first_piece(Simulation& simulation) {
    return simulation.world.state.bodies.front().pieces.front();
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

double Random::uniform(double min, double max) {
    return std::uniform_real_distribution<double>(min, max)(engine_);
}

Points Random::points(Eigen::Index count) {
    Points result(4, count);
    for (double& x : result.reshaped()) x = uniform();
    return result;
}

Vec4 Random::direction() {
    return points(1).normalized();
}

Bivector Random::bivector() {
    return points(2).reshaped().head<6>();
}

Mat4 Random::rotation() {
    return exp_rotation(3.0 * bivector());
}

}  // namespace choron::test
