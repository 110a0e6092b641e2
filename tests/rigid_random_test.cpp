#include <cmath>

#include "support/bodies.h"
#include "support/overlap.h"
#include "support/setting.h"

namespace choron::test {
namespace {

/// A shape that fits in a ball of about this diameter.
std::string random_shape(Random& random, double size) {
    const auto length = [&](double least) {
        return 0.5 * size * std::pow(least, random.uniform(0.0, 1.0));
    };
    switch (static_cast<int>(random.uniform(0.0, 11.0))) {
        case 0: return fmt::format("{{ type = 'ball', radius = {}, elements = 400 }}", length(0.3));
        case 1:
            return fmt::format("{{ type = 'polytope', name = '5-cell', edge = {}, elements = 5 }}",
                               1.5 * length(0.4));
        case 2:
            return fmt::format(
                "{{ type = 'polytope', name = '16-cell', edge = {}, elements = 16 }}",
                1.4 * length(0.4));
        case 3:
            return fmt::format(
                "{{ type = 'polytope', name = '24-cell', edge = {}, elements = 96 }}", length(0.4));
        case 4:
            return fmt::format(
                "{{ type = 'duoprism', sides = [3, 7], radii = [{}, {}], elements = 126 }}",
                0.7 * length(0.4), 0.7 * length(0.4));
        case 5:
            return fmt::format(
                "{{ type = 'polytope', name = '600-cell', edge = {}, elements = 600 }}",
                0.6 * length(0.5));
        case 6:
            return fmt::format("{{ type = 'box', size = {}, cells = [1, 1, 1, 1] }}",
                               toml(size * Vec4(0.95, 0.08, 0.08, 0.08)));
        case 7: {
            // Two capsules that make an L, which is concave.
            const double a = 0.22 * size;
            return fmt::format(
                "{{ type = 'implicit', elements = 300, parts = [{{ from = {0}, to = {1}, radius = "
                "{3} }}, {{ from = {0}, to = {2}, radius = {3} }}] }}",
                toml({-a, -a, 0, 0}), toml({a, -a, 0, 0}), toml({-a, a, 0, 0}), 0.13 * size);
        }
        default:
            return fmt::format("{{ type = 'box', size = {}, cells = [1, 1, 1, 1] }}",
                               toml({length(0.1), length(0.1), length(0.1), length(0.1)}));
    }
}

/// One to five bodies, one above another in a narrow pen, from 5 mm to 100 m wide.
std::string random_drop(unsigned seed) {
    Random random(seed);
    const double size = 0.005 * std::pow(20'000.0, random.uniform(0.0, 1.0));
    const auto share = [&] { return std::clamp(random.uniform(-0.2, 1.2), 0.0, 1.0); };
    const double fastest_spin = 120.0 * std::pow(share(), 2);
    std::string bodies;
    const int count = static_cast<int>(random.uniform(1.0, 6.0));
    for (int i = 0; i < count; ++i) {
        const Bivector spin = fastest_spin * random.bivector().normalized();
        const Bivector turn = 180.0 * random.bivector();
        std::string more = fmt::format("restitution = {}\nvelocity = {}\n", share(),
                                       toml(std::sqrt(9.81 * size) * Vec4(random.points(1))));
        if (random.uniform() > 0.0) more += fmt::format("friction = {}\n", share());
        std::string turns;
        for (int plane = 0; plane < 6; ++plane) {
            more += fmt::format("spin.{} = {}\n", kPlaneNames[plane], spin[plane]);
            turns +=
                fmt::format("{{ plane = '{}', degrees = {} }},", kPlaneNames[plane], turn[plane]);
        }
        Vec4 place = 0.2 * size * random.points(1);
        place.y() = size * (0.7 + 1.2 * i);
        bodies += body("rigid", place, fmt::format("{}rotation = [{}]", more, turns),
                       random_shape(random, size));
    }
    return fmt::format("[world]\nfriction = {}\nwalls = {{ min = {}, max = {} }}\n{}", share(),
                       toml(Vec4::Constant(-0.9 * size)), toml(size * Vec4(0.9, 8.0, 0.9, 0.9)),
                       bodies);
}

class RandomDrop : public testing::TestWithParam<int> {};

TEST_P(RandomDrop, GainsNoEnergyStaysInItsPenAndDoesNotOverlap) {
    const std::string text = random_drop(GetParam());
    SCOPED_TRACE(text);
    Simulation simulation(parse_scene(text, "drop.toml"));
    const State& state = simulation.world.state;
    const Box pen = state.settings.walls.value_or(Box());
    const double size = pen.max.x() / 0.9;
    const double start = energies_of(state).total();
    double lowest = start;
    for (int step = 1; step <= 240; ++step) {
        simulation.step();
        if (step % 3 != 0) continue;
        const double energy = energies_of(state).total();
        ASSERT_LT(energy, lowest + 0.01 * start) << "at step " << step;
        lowest = std::min(lowest, energy);
        if (step % 30 != 0) continue;
        ASSERT_LT(overlapping_share(state), 0.01) << "at step " << step;
    }
    EXPECT_EQ(state.recoveries, 0);
    for (const Body& own : state.bodies) {
        const Box bounds = measure(own).bounds;
        EXPECT_TRUE(pen.grown(0.002 * size).holds(bounds))
            << toml(bounds.min / size) << toml(bounds.max / size);
        EXPECT_GT(bounds.min.y(), -0.002 * size);
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDrop, testing::Range(0, setting("CHORON_RIGID_SEEDS", 24)));

TEST(OverlappingShare, OfTwoBoxesHasItsClosedForm) {
    const Scene scene = scene_of("", body("rigid", Vec4::Zero()) + body("soft", {0.5, 0.2, 0, 0}));
    EXPECT_NEAR(overlapping_share(scene.start, 4000), 0.5 * 0.8, 0.02);
}

}  // namespace
}  // namespace choron::test
