// Seeded machines of mixed kinds, which fall into a pen and are cut there.

#include <cmath>

#include "support/joints.h"
#include "support/setting.h"

namespace choron::test {
namespace {

std::string random_joint(Random& random, int link, const Vec4& place) {
    const std::string_view type = kJointNames[static_cast<std::size_t>(random.uniform(0.0, 8.0))];
    std::string more = keys_for(type, random.rotation());
    if (type == "spring" || type == "rope") {
        more = "to = " + toml(place - 0.02 * Vec4::UnitX()) + "\ncollide = false\n" +
               (type == "rope"
                    ? "length = 0.3"
                    : fmt::format("stiffness = {}", std::pow(10.0, random.uniform(3.0, 7.0))));
    }
    if (type == "slider") more += "\nlimits = [-0.1, 0.2]";
    if (type.ends_with("hinge") && random.uniform() > 0.0) more += "\nlimits = [-30, 50]";
    if (random.uniform(0.0, 1.0) < 0.2) more += "\nbreaks_at = 2e3";
    return joint(type, link == 0 ? "0" : fmt::format("{}, {}", link, link - 1), place, more);
}

/// Up to five boxes in a row, which overlap a little where they are joined.
std::string random_machine(unsigned seed) {
    Random random(seed);
    std::string text = "[world]\nwalls = { min = [-2, 0, -1, -1], max = [3, 9, 1, 1] }\n";
    const double softness = seed % 2 == 0 ? 0.0 : 0.4;
    const int count = static_cast<int>(random.uniform(2.0, 6.0));
    for (int i = 0; i < count; ++i) {
        const bool is_soft = random.uniform(0.0, 1.0) < softness;
        text += body(is_soft ? "soft" : "rigid", {0.45 * i, 1.2, 0, 0},
                     fmt::format("velocity = {}\nmaterial = {{ young = 2e6, density = {} }}",
                                 toml(random.points(1)), std::pow(10.0, random.uniform(2.5, 3.5))),
                     "{ type = 'box', size = [0.5, 0.3, 0.3, 0.3], cells = [3, 2, 2, 2] }");
        if (i > 0 || random.uniform() > 0.0)
            text += random_joint(random, i, {0.45 * i - 0.215, 1.2, 0, 0});
    }
    const Vec4 normal = random.direction();
    return text + fmt::format("[[event]]\nstep = 50\ncut = {{ normal = {}, offset = {} }}",
                              toml(normal), normal.dot(Vec4(0.4, 0.4, 0, 0)));
}

class RandomMachines : public testing::TestWithParam<int> {};

TEST_P(RandomMachines, HoldTogetherAndGainNoEnergy) {
    const std::string text = random_machine(GetParam());
    SCOPED_TRACE(text);
    Simulation simulation(parse_scene(text, "machine.toml"));
    const State& state = simulation.world.state;
    const double start = energies_of(state).total();
    const bool is_rigid = GetParam() % 2 == 0;
    for (int step = 1; step <= 120; ++step) {
        simulation.step();
        ASSERT_EQ(state.recoveries, 0) << "at step " << step;
        double energy = energies_of(state).total();
        for (const Joint& own : state.joints) {
            ASSERT_LT(measure(own, state).gap, is_rigid ? 3e-3 : 1e-2) << "at step " << step;
            // Among soft pieces a stiff spring is left as far out as a joint, and never gives that
            // back.
            if (!is_rigid) energy -= measure(own, state).elastic_energy;
        }
        ASSERT_LT(energy, 1.02 * start) << "at step " << step;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomMachines,
                         testing::Range(0, setting("CHORON_JOINT_SEEDS", 10)));

TEST(RandomMachine, RunsToTheSameBitsOnAnyThreads) {
    const Scene scene = parse_scene(random_machine(3), "machine.toml");
    EXPECT_EQ(hash_after(scene, 70, 1), hash_after(scene, 70, 3));
}

}  // namespace
}  // namespace choron::test
