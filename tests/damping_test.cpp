#include "support/scenes.h"
#include "support/sdirk.h"

namespace choron::test {
namespace {

// A lone pentachoron's even stretch is one mode, e'' + beta w^2 e' + w^2 e = 0. The mass damping
// then scales its speed by exp(-alpha h).
TEST(RayleighDamping, AModeFollowsItsClosedFormInEverySolver) {
    const double h = 1.0 / 60;
    const double w2 = (8 + 16) * 1e4 / (1000 * 3.2);
    for (const std::string_view solver : kCpuSolvers) {
        Simulation simulation(
            one_body(fmt::format("{}solver = '{}'", kFreeSpace, solver),
                     std::string(kOnePentachoron) +
                         "stretch = [1.2, 1.2, 1.2, 1.2]\n"
                         "material = { model = 'corotational', young = 24000, mass_damping = 0.7, "
                         "stiffness_damping = 0.05 }"));
        Eigen::Vector2d e(0.2, 0.0);
        for (int step = 0; step < 60; ++step) {
            e = sdirk_step(h * Eigen::Matrix2d{{0, 1}, {-w2, -0.05 * w2}}) * e;
            e[1] *= std::exp(-0.7 * h);
            run(simulation, 1);
            const Points& x = first_piece(simulation).x();
            ASSERT_NEAR((x.col(0) - x.col(1)).norm() / std::sqrt(8.0), 1.0 + e[0], 1e-5)
                << solver << step;
        }
    }
}

TEST(RayleighDamping, ASpinningBodyKeepsItsMomentaAndItsSpeed) {
    const auto spun = [](std::string_view viscosity, int steps) {
        return run(
            one_body(kFreeSpace,
                     fmt::format("{}velocity = [1, 0, 0, 2]\nspin = {{ xy = 4, zw = 1 }}\n"
                                 "material = {{ model = 'neo-hookean', stiffness_damping = {} }}",
                                 kSmallBox, viscosity)),
            steps);
    };
    const BodyMeasures start = spun("0.5", 0);
    const BodyMeasures end = spun("0.5", 240);
    EXPECT_TRUE(end.momentum.isApprox(start.momentum, 1e-9));
    EXPECT_TRUE(end.angular_momentum.isApprox(start.angular_momentum, 1e-6));
    EXPECT_NEAR(end.elastic_energy / spun("0.11", 240).elastic_energy, 1.0, 0.02);
}

TEST(RayleighDamping, ACrushedBodyNeverGainsEnergy) {
    for (const std::string_view model : {"arap", "neo-hookean", "stvk", "sts"}) {
        Simulation simulation(one_body(
            kFreeSpace, fmt::format("{}stretch = [1.3, 0.3, 1, -0.4]\nspin.xw = 3\n"
                                    "material = {{ model = '{}', stiffness_damping = 0.3 }}",
                                    kSmallBox, model)));
        const auto energy_after = [&](int steps) {
            const BodyMeasures body = run(simulation, steps);
            return body.kinetic_energy + body.elastic_energy;
        };
        const double start = energy_after(0);
        for (int i = 0; i < 30; ++i) ASSERT_LT(energy_after(4), start) << model << i;
    }
}

}  // namespace
}  // namespace choron::test
