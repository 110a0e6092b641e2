// The order of the soft step, what it keeps, and how impacts end.

#include <numbers>

#include "scene/material_file.h"
#include "support/bodies.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

constexpr std::string_view kUndamped = "mass_damping = 0, stiffness_damping = 0";

/// A pentachoron whose even stretch rings at this many radians a second, from 5%.
Scene ringing(std::string_view world, double frequency, std::string_view damping = kUndamped) {
    return one_body(fmt::format("{}{}", kFreeSpace, world),
                    fmt::format("{}stretch = [1.05, 1.05, 1.05, 1.05]\n"
                                "material = {{ model = 'corotational', young = {}, {} }}",
                                kOnePentachoron, 320.0 * frequency * frequency, damping));
}

double strain_of(Simulation& simulation) {
    const Points& x = first_piece(simulation).x();
    return (x.col(0) - x.col(1)).norm() / std::sqrt(8.0) - 1.0;
}

double energy_of(const Simulation& simulation) {
    return energies_of(simulation.world.state).total();
}

TEST(Integrator, AVibrationsErrorFallsFourfoldWithHalfTheStepInEverySolver) {
    for (const std::string_view solver : kCpuSolvers) {
        const auto error = [&](int rate) {
            Simulation simulation(
                ringing(fmt::format("solver = '{}'\ntime_step = {}", solver, 1.0 / rate), 11.0));
            run(simulation, rate);
            return strain_of(simulation) - 0.05 * std::cos(11.0);
        };
        EXPECT_NEAR(error(60) / error(120), 4.0, 0.2) << solver;
    }
}

// Its lumped masses make it a physical pendulum. It passes the bottom after K(sin(a / 2)) / w.
TEST(Integrator, ASoftPendulumsErrorFallsFourfoldWithHalfTheStep) {
    const auto error = [](int rate) {
        Simulation simulation(
            one_body(fmt::format("floor = false\ntime_step = {}", 1.0 / rate),
                     "shape = { type = 'box', size = [1, 0.2, 0.2, 0.2], cells = [4, 2, 1, 1] }\n"
                     "position = [0.5, 0, 0, 0]\nmaterial.young = 1e9\n"
                     "pin = [{ min = [-1e-3, -1e-3, -9, -9], max = [1e-3, 1e-3, 9, 9] }]"));
        const Body& bar = simulation.world.state.bodies[0];
        const Eigen::VectorXd masses = lumped_masses(*bar.pieces[0].solid, bar.materials);
        const double inertia = bar.pieces[0].x().topRows<2>().colwise().squaredNorm().dot(masses);
        const double fall = 9.81 * 0.5 * masses.sum();
        const double quarter = 1.8540746773 / std::sqrt(fall / inertia);
        const double speed = std::sqrt(2.0 * fall / inertia);
        const int steps = static_cast<int>(std::round(quarter * 30.0)) * rate / 30;
        const Vec4 centre = run(simulation, steps).centre;
        return std::atan2(-centre.x(), -centre.y()) - speed * (1.0 * steps / rate - quarter);
    };
    EXPECT_LT(std::abs(error(60)), 2e-3);
    EXPECT_NEAR(error(30) / error(60), 4.0, 0.6);
}

TEST(Integrator, FreeFallIsExactWholeOrCutInEverySolver) {
    for (const std::string_view solver : kCpuSolvers) {
        for (const bool is_cut : {false, true}) {
            Simulation simulation(scene_of(fmt::format("floor = false\nsolver = '{}'", solver),
                                           body("soft", Vec4::Zero(), "velocity = [1, 2, 0, 3]")));
            if (is_cut) execute(cut_along({1, 0.3, 0, 0.2}, 0.1), simulation.world.state);
            const Vec4 start = run(simulation, 0).centre;
            EXPECT_LT((run(simulation, 60).centre - start - Vec4(1, 2 - 9.81 / 2, 0, 3)).norm(),
                      1e-6)
                << solver << is_cut;
        }
    }
}

// The ratio is found from the energy's decay over a whole number of half periods.
TEST(Integrator, AModesDampingRatioIsRayleighs) {
    for (const double frequency : {5.0, 15.0, 29.0}) {
        for (const auto& [alpha, beta] : {std::pair(2.0, 0.0), {0.0, 0.004}, {0.5, 0.005}}) {
            Simulation simulation(
                ringing("", frequency,
                        fmt::format("mass_damping = {}, stiffness_damping = {}", alpha, beta)));
            const double start = energy_of(simulation);
            const int steps = static_cast<int>(
                std::round(std::round(frequency / 2.0) * std::numbers::pi / frequency * 60.0));
            run(simulation, steps);
            const double ratio = std::log(start / energy_of(simulation)) * 30.0 / steps / frequency;
            EXPECT_NEAR(ratio / (alpha / frequency + beta * frequency) * 2.0, 1.0, 0.1)
                << frequency << " " << alpha << " " << beta;
        }
    }
}

/// The share of its fall that a ball rises again. It lands on a vertex, 0.277 under its centre.
double rebound_of(std::string_view keys, double height = 1.0) {
    Simulation simulation(
        one_body("", fmt::format("shape = {{ type = 'ball', radius = 0.25, elements = 400 }}\n"
                                 "position = [0, {}, 0, 0]\n{}",
                                 0.277 + height, keys)));
    const double start = energy_of(simulation);
    double least = start;
    double highest = 0.0;
    for (int step = 0; step < 70; ++step) {
        const BodyMeasures ball = run(simulation, 1);
        if (step > 35) highest = std::max(highest, ball.centre.y() - 0.277);
        EXPECT_LT(energy_of(simulation), least + 2e-3 * start) << keys << " at step " << step;
        least = std::min(least, energy_of(simulation));
    }
    return highest / height;
}

TEST(Integrator, ABlowThatIsTooQuickToFollowEndsAsRestitutionSaysWheneverItComes) {
    for (const double height : {0.9, 0.92, 0.94, 0.96, 1.0}) {
        EXPECT_NEAR(rebound_of("material.young = 1e8\nrestitution = 0.7", height), 0.49, 0.05);
        EXPECT_NEAR(rebound_of("material = { young = 1e8, restitution = 0.5 }", height), 0.25,
                    0.04);
        EXPECT_LT(rebound_of("material.young = 1e8", height), 0.01);
        EXPECT_LT(rebound_of("material.young = 1e8\nrestitution = 1", height), 1.01);
    }
}

TEST(Integrator, RubberBouncesJellyLessAndDoughThuds) {
    EXPECT_GT(rebound_of("material = 'rubber'"), 0.5);
    EXPECT_GT(rebound_of("material = 'jelly'"), 0.1);
    EXPECT_LT(rebound_of("material = 'dough'"), 0.01);
}

TEST(Integrator, EveryPresetComesToRestAndSleeps) {
    std::vector<std::string_view> names = preset_names();
    names.emplace_back("arap");
    for (const std::string_view name : names) {
        Simulation simulation(one_body(
            "",
            fmt::format(
                "shape = {{ type = 'box', size = [0.5, 0.5, 0.5, 0.5], cells = [2, 2, 2, 2] }}\n"
                "position = [0, 0.5, 0, 0]\nmaterial = '{}'",
                name)));
        EXPECT_EQ(run(simulation, 1200).asleep, 1) << name;
    }
}

TEST(Integrator, TwoSoftBodiesThatMeetKeepTheirMomentumAndMostOfTheirEnergy) {
    const std::string material = fmt::format("material = {{ {} }}\nvelocity = ", kUndamped);
    Simulation simulation(
        scene_of(kFreeSpace, body("soft", {-0.6, 0, 0, 0}, material + "[1, 0, 0, 0]") +
                                 body("soft", {0.6, 0, 0, 0}, material + "[-1, 0, 0, 0]")));
    const double start = energy_of(simulation);
    for (int step = 0; step < 40; ++step) {
        run(simulation, 1);
        ASSERT_LT(energy_of(simulation), 1.001 * start) << step;
    }
    EXPECT_LT(nth(simulation, 0).momentum.x(), -600.0);
    EXPECT_LT((nth(simulation, 0).momentum + nth(simulation, 1).momentum).norm(), 0.01);
}

}  // namespace
}  // namespace choron::test
