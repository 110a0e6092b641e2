#include <cmath>

#include "support/scenes.h"

namespace choron::test {
namespace {

std::string slab(double young, std::string_view more = "") {
    return fmt::format(
        "shape = {{ type = 'box', size = [1, 0.3, 1, 1], cells = [3, 2, 3, 3] }}\n"
        "position = [0, 0.15, 0, 0]\nmaterial.young = {}\n{}",
        young, more);
}

double total_energy(const BodyMeasures& body) {
    return body.kinetic_energy + body.elastic_energy + body.mass * 9.81 * body.centre.y();
}

TEST(Floor, AStandingBodySinksByItsClosedForm) {
    const BodyMeasures body = run(one_body("floor = 2", R"(
        shape = { type = 'box', cells = [2, 8, 2, 2] }
        position = [0, 2.5, 0, 0]
        material = { young = 1e6, poisson = 0 })"),
                                  120);
    const double sag = 1000 * 9.81 / (3 * 1e6);
    EXPECT_NEAR(2.5 - body.centre.y(), sag, 0.02 * sag);
    EXPECT_NEAR(body.bounds.min.y(), 2.0, 1e-6);
}

TEST(Floor, ABodyDroppedOnACornerTopplesAndRestsWithoutGainingEnergy) {
    for (const auto& [size, young] :
         {std::pair(1.0, 1e6), std::pair(1.0, 1e8), std::pair(1.0, 2e11), std::pair(1e-3, 1e5)}) {
        SCOPED_TRACE(fmt::format("size {}, young {}", size, young));
        Simulation simulation(one_body(
            "",
            fmt::format(
                "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [2, 2, 2, 2] }}\n"
                "position = [0, {1}, 0, 0]\nmaterial.young = {2}\n"
                "rotation = [{{ plane = 'xy', degrees = 25 }}, {{ plane = 'yw', degrees = 15 }}]",
                size, 2 * size, young)));
        const double start = total_energy(run(simulation, 0));
        double lowest = start;
        for (int step = 0; step < 360; ++step) {
            const double energy = total_energy(run(simulation, 1));
            ASSERT_LT(energy, lowest + 1e-3 * start);
            ASSERT_LT(max_penetration(simulation.world.state), 1e-3 * size);
            lowest = std::min(lowest, energy);
        }
        const BodyMeasures end = run(simulation, 0);
        EXPECT_NEAR(end.centre.y(), size / 2, 0.01 * size);
        EXPECT_LT(end.max_speed, 1e-3 * size);
    }
}

TEST(Floor, FrictionStopsASlideAfterItsClosedFormDistance) {
    const double distance = 3.0 * 3.0 / (2 * 0.5 * 9.81);
    for (const double young : {1e5, 1e8}) {
        for (const Vec4& way :
             {Vec4(1, 0, 0, 0), Vec4(0, 0, 0, -1), Vec4(1.0 / 3, 0, -2.0 / 3, 2.0 / 3)}) {
            const Vec4 v = 3.0 * way;
            const BodyMeasures body = run(
                one_body("",
                         slab(young, fmt::format("velocity = [{}, 0, {}, {}]", v[0], v[2], v[3]))),
                90);
            // The stiff slab takes whole steps of implicit Euler, and so stops short by half a
            // step's travel, which is 3%.
            EXPECT_NEAR(body.centre.dot(way), distance, 0.04 * distance);
            EXPECT_LT(body.max_speed, 0.01);
        }
    }
}

TEST(Floor, ASlopeHoldsBelowTheFrictionAngleAndNotAbove) {
    const auto speed_after_a_second = [](double slope) {
        const std::string world = fmt::format("gravity = [0, {}, 0, {}]", -9.81 * std::cos(slope),
                                              9.81 * std::sin(slope));
        const BodyMeasures body = run(one_body(world, slab(1e7)), 60);
        return body.momentum.w() / body.mass;
    };
    EXPECT_NEAR(speed_after_a_second(std::atan(0.45)), 0.0, 1e-4);
    const double steep = std::atan(0.6);
    EXPECT_NEAR(speed_after_a_second(steep), 9.81 * (std::sin(steep) - 0.5 * std::cos(steep)),
                0.01);
}

TEST(Floor, WithoutFrictionASlideAndASpinGoOn) {
    Simulation simulation(
        one_body("friction = 0", slab(1e6, "velocity = [1, 0, 0, 2]\nspin.xz = 3")));
    const BodyMeasures start = run(simulation, 0);
    const BodyMeasures end = run(simulation, 180);
    EXPECT_NEAR(end.momentum.w() / start.momentum.w(), 1.0, 1e-9);
    EXPECT_NEAR(end.angular_momentum[kXZ] / start.angular_momentum[kXZ], 1.0, 1e-4);
}

TEST(Floor, ABodyThatStartsInItRisesGently) {
    Simulation simulation(one_body("", kSmallBox));
    EXPECT_EQ(max_penetration(simulation.world.state), 0.5);
    for (int step = 0; step < 45; ++step) EXPECT_LT(run(simulation, 2).centre.y(), 0.6);
    EXPECT_LT(max_penetration(simulation.world.state), 1e-5);
}

TEST(Floor, AFastBodyDoesNotPassIt) {
    Simulation simulation(one_body(
        "", fmt::format("{}position = [0, 1, 0, 0]\nvelocity = [0, -50, 0, 0]", kSmallBox)));
    for (int step = 0; step < 10; ++step) EXPECT_GT(run(simulation, 1).bounds.min.y(), -0.005);
    EXPECT_EQ(run(simulation, 400).inverted, 0);
}

}  // namespace
}  // namespace choron::test
